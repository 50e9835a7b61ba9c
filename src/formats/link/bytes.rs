//! The whole numbers, floats and fields that a link is made of.

use super::LinkError;

/// Typed and dragged weights have few decimals, and are stored as a count of these parts of 1.
const PARTS: f64 = 10_000.0;

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    /// LEB128: seven bits to a byte, the lowest first.
    pub fn whole(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    /// The short form where it gives the same bits back, and otherwise 0 and all eight bytes.
    pub fn float(&mut self, value: f64) {
        let parts = libm::round(value.abs() * PARTS).min(1e9) as u32;
        let short = 1 + 2 * parts + u32::from(value.is_sign_negative());
        if from_short(short).to_bits() == value.to_bits() {
            self.whole(short);
        } else {
            self.whole(0);
            self.0.extend(value.to_le_bytes());
        }
    }

    pub fn field(&mut self, tag: u32, fill: impl FnOnce(&mut Self)) {
        let mut content = Self::default();
        fill(&mut content);
        self.whole(tag);
        self.whole(content.0.len() as u32);
        self.0.extend(content.0);
    }
}

fn from_short(short: u32) -> f64 {
    let size = f64::from((short - 1) / 2) / PARTS;
    if short % 2 == 1 { size } else { -size }
}

pub(super) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], LinkError> {
        self.0.split_off(..count).ok_or(LinkError::Malformed)
    }

    pub fn whole(&mut self) -> Result<u32, LinkError> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return u32::try_from(value).map_err(|_| LinkError::Malformed);
            }
        }
        Err(LinkError::Malformed)
    }

    pub fn float(&mut self) -> Result<f64, LinkError> {
        match self.whole()? {
            0 => Ok(f64::from_le_bytes(self.take(8)?.try_into().expect("eight bytes were taken"))),
            short => Ok(from_short(short)),
        }
    }

    /// All that is left, as text.
    pub fn text(&mut self) -> String {
        String::from_utf8_lossy(std::mem::take(&mut self.0)).into_owned()
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f64; N], LinkError> {
        let mut values = [0.0; N];
        values.iter_mut().try_for_each(|value| self.float().map(|read| *value = read))?;
        Ok(values)
    }

    /// The next field's tag and content.
    pub fn field(&mut self) -> Result<(u32, Self), LinkError> {
        let (tag, length) = (self.whole()?, self.whole()?);
        Ok((tag, Self(self.take(length as usize)?)))
    }
}
