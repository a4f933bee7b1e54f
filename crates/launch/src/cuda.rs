//! Runs a launch on an NVIDIA GPU. The CUDA driver is loaded at run time, so nothing is needed to build.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::ptr;

use libloading::Library;

use crate::{Error, Launch, Signature};

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
const JIT_ERROR_LOG_BUFFER: c_int = 5;
const JIT_ERROR_LOG_BUFFER_SIZE: c_int = 6;
const FUNCTION_MAX_DYNAMIC_SHARED_BYTES: c_int = 8;

type Handle = *mut c_void;

/// Calls a driver function. Each argument is written with the C type that the driver's header gives it.
macro_rules! call {
    ($library:expr, $name:literal $(, $argument:expr => $type:ty)*) => {
        match $library.get::<unsafe extern "system" fn($($type),*) -> c_int>($name) {
            Ok(function) => check($library, $name, function($($argument),*)),
            Err(cause) => Err(Error::new(format!("the CUDA driver lacks {}: {cause}", $name))),
        }
    };
}

fn check(library: &Library, function: &str, status: c_int) -> Result<(), Error> {
    if status == 0 {
        return Ok(());
    }
    let mut text: *const c_char = ptr::null();
    // SAFETY: this is the signature of `cuGetErrorString`, which leaves null or a static string in `text`.
    let cause = unsafe {
        if let Ok(describe) =
            library.get::<unsafe extern "system" fn(c_int, *mut *const c_char) -> c_int>("cuGetErrorString")
        {
            describe(status, &mut text);
        }
        if text.is_null() { format!("error {status}") } else { CStr::from_ptr(text).to_string_lossy().into_owned() }
    };
    Err(Error::new(format!("{function} failed: {cause}")))
}

/// The first GPU's primary context, and what one launch holds in it.
struct Context {
    library: Library,
    device: Option<c_int>,
    module: Handle,
    addresses: Vec<u64>,
}

/// Runs `launch` on the first GPU, and leaves the results in its buffers. `kernels` lists the entries of `ptx`.
pub fn run(ptx: &str, kernels: &[Signature], launch: &mut Launch) -> Result<(), Error> {
    let kernel = &kernels[launch.choose_kernel(kernels)?];
    launch.place_local_arguments(ptx);
    let mut context = Context::open()?;
    let function = context.load(ptx, &kernel.name)?;
    context.upload(launch)?;
    context.launch(function, launch)?;
    context.download(launch)
}

impl Context {
    fn open() -> Result<Context, Error> {
        // SAFETY: the driver's initialisers have no preconditions.
        let library = unsafe { Library::new(LIBRARY) }
            .map_err(|cause| Error::new(format!("cannot load the CUDA driver, {LIBRARY}: {cause}")))?;
        let mut context = Context { library, device: None, module: ptr::null_mut(), addresses: Vec::new() };
        let (library, mut device, mut handle) = (&context.library, 0, ptr::null_mut());
        // SAFETY: the pointers are to live locals.
        unsafe {
            call!(library, "cuInit", 0 => c_uint)?;
            call!(library, "cuDeviceGet", &mut device => *mut c_int, 0 => c_int)?;
            call!(library, "cuDevicePrimaryCtxRetain", &mut handle => *mut Handle, device => c_int)?;
            context.device = Some(device);
            call!(library, "cuCtxSetCurrent", handle => Handle)?;
        }
        Ok(context)
    }

    fn load(&mut self, ptx: &str, kernel: &str) -> Result<Handle, Error> {
        let c_string = |text: &str| CString::new(text).map_err(|_| Error::new("the PTX holds a NUL byte"));
        let (ptx, kernel) = (c_string(ptx)?, c_string(kernel)?);
        let mut log = [0u8; 4096];
        let mut keys = [JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE];
        let mut values: [Handle; 2] = [log.as_mut_ptr().cast(), ptr::without_provenance_mut(log.len() - 1)];
        let mut function = ptr::null_mut();
        // SAFETY: the strings end in NUL, both option arrays have two entries, and the log outlives the call.
        unsafe {
            call!(&self.library, "cuModuleLoadDataEx", &mut self.module => *mut Handle, ptx.as_ptr() => *const c_char,
                2 => c_uint, keys.as_mut_ptr() => *mut c_int, values.as_mut_ptr() => *mut Handle)
            .map_err(|error| {
                let log = CStr::from_bytes_until_nul(&log).unwrap_or_default().to_string_lossy();
                Error(format!("{error}\n{log}").trim_end().to_owned())
            })?;
            call!(&self.library, "cuModuleGetFunction", &mut function => *mut Handle, self.module => Handle,
                kernel.as_ptr() => *const c_char)?;
        }
        Ok(function)
    }

    fn upload(&mut self, launch: &Launch) -> Result<(), Error> {
        for buffer in &launch.buffers {
            let (mut address, size) = (0, buffer.bytes.len());
            // SAFETY: the copy reads exactly the buffer, into an allocation at least as large.
            unsafe {
                call!(&self.library, "cuMemAlloc_v2", &mut address => *mut u64, size.max(1) => usize)?;
                self.addresses.push(address);
                call!(&self.library, "cuMemcpyHtoD_v2", address => u64, buffer.bytes.as_ptr() => *const u8,
                    size => usize)?;
            }
        }
        Ok(())
    }

    fn launch(&self, function: Handle, launch: &Launch) -> Result<(), Error> {
        let arguments: Option<Vec<Vec<u8>>> = launch.arguments.iter().map(|each| each.bytes(&self.addresses)).collect();
        let arguments = arguments.ok_or_else(|| Error::new("the CUDA driver cannot pass a \"local\" argument"))?;
        let pointers: Vec<*const u8> = arguments.iter().map(|bytes| bytes.as_ptr()).collect();
        let Launch { grid, block, shared_bytes, .. } = *launch;
        // SAFETY: `choose_kernel` saw that there is one argument of the right size for each parameter.
        unsafe {
            call!(&self.library, "cuFuncSetAttribute", function => Handle, FUNCTION_MAX_DYNAMIC_SHARED_BYTES => c_int,
                shared_bytes => c_uint)?;
            call!(&self.library, "cuLaunchKernel", function => Handle,
                grid[0] => c_uint, grid[1] => c_uint, grid[2] => c_uint,
                block[0] => c_uint, block[1] => c_uint, block[2] => c_uint,
                shared_bytes => c_uint, ptr::null_mut() => Handle,
                pointers.as_ptr() => *const *const u8, ptr::null_mut() => *mut Handle)?;
            call!(&self.library, "cuCtxSynchronize")
        }
    }

    fn download(&self, launch: &mut Launch) -> Result<(), Error> {
        for (buffer, &address) in launch.buffers.iter_mut().zip(&self.addresses) {
            // SAFETY: the copy writes exactly the buffer.
            unsafe {
                call!(&self.library, "cuMemcpyDtoH_v2", buffer.bytes.as_mut_ptr() => *mut u8, address => u64,
                    buffer.bytes.len() => usize)?;
            }
        }
        Ok(())
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: each resource came from this context and is released once. After a kernel's fault these calls
        // fail, and there is nothing more to do about it.
        unsafe {
            for &address in &self.addresses {
                let _ = call!(&self.library, "cuMemFree_v2", address => u64);
            }
            if !self.module.is_null() {
                let _ = call!(&self.library, "cuModuleUnload", self.module => Handle);
            }
            if let Some(device) = self.device {
                let _ = call!(&self.library, "cuDevicePrimaryCtxRelease_v2", device => c_int);
            }
        }
    }
}
