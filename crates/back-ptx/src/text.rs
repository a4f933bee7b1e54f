//! A buffer of PTX text, written without `format!`.

#[derive(Default)]
pub struct Output(pub Vec<u8>);

impl Output {
    /// Appends the first `length` of `bytes`. Copying them all and dropping the rest is quicker than copying a few.
    #[inline(always)]
    pub fn push_start<const N: usize>(&mut self, bytes: &[u8; N], length: usize) {
        let end = self.0.len() + length;
        self.0.extend_from_slice(bytes);
        self.0.truncate(end);
    }
}

/// Something that can be appended to the text.
pub trait Print {
    fn print(self, out: &mut Output);
}

/// Appends each of the items to an [`Output`].
macro_rules! put {
    ($out:expr, $($item:expr),+ $(,)?) => {{
        $($crate::text::Print::print($item, &mut $out);)+
    }};
}
pub(crate) use put;

impl Print for &str {
    #[inline]
    fn print(self, out: &mut Output) {
        out.0.extend_from_slice(self.as_bytes());
    }
}

impl Print for &Output {
    fn print(self, out: &mut Output) {
        out.0.extend_from_slice(&self.0);
    }
}

macro_rules! print_in_decimal {
    ($($integer:ty),+) => {$(
        impl Print for $integer {
            #[inline]
            fn print(self, out: &mut Output) {
                // Numbers are short, and pushing their bytes is quicker than a call to copy them.
                itoa::Buffer::new().format(self).bytes().for_each(|digit| out.0.push(digit));
            }
        }
    )+};
}
print_in_decimal!(u32, u64, usize, i64);

/// The low `digits` hexadecimal digits of `bits`.
pub struct Hex {
    pub bits: u64,
    pub digits: u32,
}

impl Print for Hex {
    fn print(self, out: &mut Output) {
        let digit = |index: u32| b"0123456789ABCDEF"[(self.bits >> (4 * index)) as usize % 16];
        out.0.extend((0..self.digits).rev().map(digit));
    }
}

/// `+offset` after an address, unless it is zero.
pub struct Offset(pub i64);

impl Print for Offset {
    #[inline]
    fn print(self, out: &mut Output) {
        if self.0 != 0 {
            put!(*out, "+", self.0);
        }
    }
}

/// The comma that comes before the item of a list with this index.
pub struct Comma(pub usize);

impl Print for Comma {
    fn print(self, out: &mut Output) {
        if self.0 > 0 {
            put!(*out, ", ");
        }
    }
}
