//! What an instruction can reach beyond its registers, and the checks on every memory access.

use super::declaration::Space;
use super::program::{LANES, Mask, Program, Row};
use crate::grid::describe_coordinates;
use crate::memory::{Direction, Place, Storage, describe_offset};
use crate::shared::{Access, Accessor, SharedMemory, Violation};

/// The most local memory that the hardware gives a thread.
pub const STACK_BYTES: u32 = 512 << 10;
/// The local address of the bottom of the stack. It leaves null invalid, and suits any alignment.
pub const STACK_BASE: u64 = 1 << 16;

/// The generic address of address 0 of each space that has 32-bit addresses.
const WINDOWS: [(Space, u64); 3] = [(Space::Shared, 1 << 32), (Space::Local, 2 << 32), (Space::Param, 3 << 32)];

pub fn window(space: Space) -> Option<u64> {
    WINDOWS.iter().find(|&&(each, _)| each == space).map(|&(_, base)| base)
}

/// The space that a generic address is in. Windows reach below their base, as pointers stray before an array.
#[inline]
pub fn space_of(address: u64) -> Space {
    let index = (address.wrapping_add(1 << 31) >> 32).wrapping_sub(1);
    WINDOWS.get(index as usize).map_or(Space::Global, |&(space, _)| space)
}

/// What one lane did wrong.
pub struct Fault(pub Box<FaultDetail>);

pub struct FaultDetail {
    pub lane: usize,
    /// Completes a sentence that starts with the thread.
    pub cause: String,
    /// Another instruction that is involved, and what it did.
    pub related: Option<(u32, String)>,
}

impl Fault {
    #[cold]
    pub fn new(lane: usize, cause: impl Into<String>) -> Fault {
        Fault(Box::new(FaultDetail { lane, cause: cause.into(), related: None }))
    }

    #[cold]
    pub fn without_room(lane: usize, cause: &str) -> Fault {
        Fault::new(lane, format!("cannot have its stack: {cause}"))
    }

    pub fn related_to(mut self, site: u32, note: impl Into<String>) -> Fault {
        self.0.related = Some((site, note.into()));
        self
    }
}

/// The state that the warps of a block share.
pub struct BlockState {
    pub index: u64,
    pub shared: SharedMemory,
    pub printed: String,
    /// How many more instructions may run.
    pub budget: u64,
    /// Counts the block's instructions, and stands in for time.
    pub clock: u64,
}

/// The state of a warp that outlives calls.
pub struct WarpState {
    pub index: usize,
    pub stacks: [Storage; LANES],
    /// What each lane has shown the others, and the lanes that did, for the collective instruction that is running.
    pub shown: Row,
    pub participants: Mask,
    /// How often the running lanes have looked for something that another thread should change.
    pub polls: u32,
}

impl WarpState {
    #[inline]
    pub fn thread(&self, lane: usize) -> usize {
        self.index * LANES + lane
    }
}

pub struct Context<'c> {
    pub program: &'c Program,
    pub block: &'c mut BlockState,
    pub warp: &'c mut WarpState,
    pub rows: &'c mut [Row],
    pub mask: Mask,
    pub site: u32,
}

/// One lane's access to `size` bytes, which must be aligned to that size.
#[derive(Clone, Copy)]
pub struct Request {
    pub lane: usize,
    pub space: Space,
    pub address: u64,
    pub size: usize,
    pub direction: Direction,
}

impl Request {
    pub fn read(lane: usize, space: Space, address: u64, size: usize) -> Request {
        Request { lane, space, address, size, direction: Direction::Read }
    }

    pub fn write(lane: usize, space: Space, address: u64, size: usize) -> Request {
        Request { lane, space, address, size, direction: Direction::Write }
    }

    /// The same request, in the space that its address turns out to be in.
    #[inline(always)]
    pub fn resolved(self) -> Request {
        if self.space == Space::Generic { Request { space: space_of(self.address), ..self } } else { self }
    }
}

impl Context<'_> {
    /// Calls `use_place` on the bytes of `request`. Shared memory is told of the access that this returns.
    #[inline(always)]
    pub fn access(
        &mut self,
        request: Request,
        use_place: impl FnOnce(Place, &mut [Row]) -> Access,
    ) -> Result<(), Fault> {
        let request = request.resolved();
        let Request { lane, space, address, size, direction } = request;
        let place = match space {
            _ if address & (size as u64 - 1) != 0 => None,
            Space::Shared => self.block.shared.place(address as u32, size),
            Space::Local => self.warp.stacks[lane].place(u64::from(address as u32).wrapping_sub(STACK_BASE), size),
            Space::Param if direction == Direction::Write => None,
            Space::Param => self.program.parameters.place((address as u32).into(), size),
            _ => self.program.global.place(address, size, direction),
        };
        let Some(place) = place else { return Err(self.fault(request, Violation::OutOfBounds)) };
        let access = use_place(place, self.rows);
        if space == Space::Shared {
            let accessor = Accessor { thread: self.warp.thread(lane), site: self.site };
            if let Err(violation) = self.block.shared.record(address as u32, size, access, accessor) {
                return Err(self.fault(request, violation));
            }
        }
        Ok(())
    }

    /// Reads up to eight bytes.
    pub fn read(&mut self, lane: usize, space: Space, address: u64, size: usize) -> Result<u64, Fault> {
        let mut value = 0;
        self.access(Request::read(lane, space, address, size), |place, _| {
            value = place.get(0, size);
            Access::Read
        })?;
        Ok(value)
    }

    /// Writes up to eight bytes.
    pub fn write(&mut self, lane: usize, space: Space, address: u64, size: usize, value: u64) -> Result<(), Fault> {
        self.access(Request::write(lane, space, address, size), |place, _| {
            Access::of_store(replace(place, 0, size, value))
        })
    }

    #[cold]
    #[inline(never)]
    fn fault(&self, request: Request, violation: Violation) -> Fault {
        let Request { lane, space, address, size, direction } = request;
        let place = match space {
            Space::Shared => self.program.shared.describe(address as u32),
            Space::Local => {
                let offset = i64::from(address as i32) - STACK_BASE as i64;
                describe_offset(offset, "its stack", self.warp.stacks[lane].length())
            }
            Space::Param => describe_offset(
                (address as i32).into(),
                "the read-only parameter space",
                self.program.parameters.length(),
            ),
            _ => self.program.global.describe(address),
        };
        let action = format!("{direction} {size} bytes at {place}");
        match violation {
            Violation::OutOfBounds if !address.is_multiple_of(size as u64) => {
                Fault::new(lane, format!("makes a misaligned access: it {action}"))
            }
            Violation::OutOfBounds => Fault::new(lane, format!("goes out of bounds: it {action}")),
            Violation::Race { thread, site, direction } => {
                let other = thread.map_or("another thread".to_owned(), |thread| {
                    format!("thread {}", describe_coordinates(thread as u64, self.program.block))
                });
                Fault::new(lane, format!("is in a shared-memory race: it {action}"))
                    .related_to(site, format!("{other} {direction} there too, with no barrier between them"))
            }
        }
    }
}

/// Sets an element, and returns whether that changed it.
#[inline(always)]
pub fn replace(place: Place, index: usize, size: usize, value: u64) -> bool {
    let changes = (place.get(index, size) ^ value) << (64 - 8 * size) != 0;
    place.set(index, size, value);
    changes
}
