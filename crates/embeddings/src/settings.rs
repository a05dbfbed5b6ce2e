//! Declares a method's settings once. Parsing, checking, help and tuning all derive from that.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::Error;

/// Declares a struct of settings, with its `Default` and [`Settings`].
///
/// A field reads `name: Type = default`, then optionally `, in low..=high` and `, try ["a", "b"]`
/// for the values worth tuning over. A trailing `include` block adds shared groups of settings.
#[macro_export]
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {$(
            $(#[doc = $help:literal])+
            $field:ident: $type:ty = $default:expr
                $(, in $low:literal..=$high:literal)? $(, try [$($candidate:literal),+])?;
        )*}
        $(include {$(
            $(#[$group_meta:meta])* $group:ident: $group_type:ty = $group_default:expr;
        )+})?
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq)]
        pub struct $name {
            $($(#[doc = $help])+ pub $field: $type,)*
            $($($(#[$group_meta])* pub $group: $group_type,)+)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* $($($group: $group_default,)+)? }
            }
        }

        impl $crate::Settings for $name {
            fn fields(&mut self) -> Vec<$crate::Field<'_>> {
                let own = [$($crate::Field::new(
                    stringify!($field),
                    concat!($($help),+).trim_ascii(),
                    None$(.or(Some($low as f64..=$high as f64)))?,
                    &[$($($candidate),+)?],
                    &mut self.$field,
                )),*];
                own.into_iter()$($(.chain($crate::Settings::fields(&mut self.$group)))+)?.collect()
            }
        }
    };
}

/// Declares an enum that a setting can take, with the word for each variant.
macro_rules! choice {
    ($(#[$meta:meta])* pub enum $name:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_meta])* $variant,)+ }

        impl $crate::Value for $name {
            fn parse(text: &str) -> Option<Self> {
                match text { $($word => Some(Self::$variant),)+ _ => None }
            }
            fn kind(_: &str) -> String {
                format!("one of {}", [$($word),+].join(", "))
            }
            fn text(&self) -> String {
                match self { $(Self::$variant => $word,)+ }.to_owned()
            }
        }
    };
}

/// A type that a setting can have.
pub trait Value: Sized {
    /// Reads a value from lower-case text.
    fn parse(text: &str) -> Option<Self>;
    /// Says which texts are valid. `range` is empty, or reads " from 1 to 9".
    fn kind(range: &str) -> String;
    /// The text that reads back as this value.
    fn text(&self) -> String;
}

macro_rules! plain_values {
    ($($type:ty => $kind:literal),+) => {$(
        impl Value for $type {
            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }
            fn kind(range: &str) -> String {
                format!("{}{range}", $kind)
            }
            fn text(&self) -> String {
                self.to_string()
            }
        }
    )+};
}
plain_values!(usize => "a whole number", f64 => "a number", bool => "true or false");

/// `None` is `auto`: the method picks the value from the graph.
impl<T: Value> Value for Option<T> {
    fn parse(text: &str) -> Option<Self> {
        if text == "auto" { Some(None) } else { T::parse(text).map(Some) }
    }

    fn kind(range: &str) -> String {
        format!("{}, or auto", T::kind(range))
    }

    fn text(&self) -> String {
        self.as_ref().map_or_else(|| "auto".to_owned(), T::text)
    }
}

/// A [`Value`] whose type is forgotten.
trait Slot {
    fn assign(&mut self, text: &str) -> bool;
    fn expects(&self, range: &str) -> String;
    fn shown(&self) -> String;
}

impl<T: Value> Slot for T {
    fn assign(&mut self, text: &str) -> bool {
        T::parse(text).map(|value| *self = value).is_some()
    }

    fn expects(&self, range: &str) -> String {
        T::kind(range)
    }

    fn shown(&self) -> String {
        self.text()
    }
}

/// One setting of a struct, borrowed so that it can be read or changed by name.
pub struct Field<'a> {
    name: &'static str,
    help: &'static str,
    range: Option<RangeInclusive<f64>>,
    candidates: &'static [&'static str],
    value: &'a mut dyn Slot,
}

impl<'a> Field<'a> {
    /// What [`settings!`](crate::settings) makes of one declaration.
    #[doc(hidden)]
    pub fn new(
        name: &'static str,
        help: &'static str,
        range: Option<RangeInclusive<f64>>,
        candidates: &'static [&'static str],
        value: &'a mut impl Value,
    ) -> Self {
        Self { name, help, range, candidates, value }
    }

    fn expected(&self) -> String {
        let range = self.range.as_ref().map(|r| format!(" from {} to {}", r.start(), r.end()));
        self.value.expects(&range.unwrap_or_default())
    }

    fn assign(&mut self, text: &str) -> Result<(), Error> {
        // A range test also rejects NaN.
        let in_range = match (&self.range, text.parse::<f64>()) {
            (Some(range), Ok(number)) => range.contains(&number),
            _ => true,
        };
        if in_range && self.value.assign(&text.to_lowercase()) {
            return Ok(());
        }
        Err(Error::Setting { name: self.name, expected: self.expected(), value: text.to_owned() })
    }
}

/// The description of one setting.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Setting {
    /// The key in `key=value`.
    pub name: &'static str,
    /// Its current value.
    pub value: String,
    /// The values that it takes.
    pub expected: String,
    /// What it does.
    pub help: &'static str,
    /// Values worth trying when tuning.
    pub candidates: &'static [&'static str],
}

/// A struct whose fields can be listed, checked and set by name.
pub trait Settings {
    /// Borrows every setting.
    fn fields(&mut self) -> Vec<Field<'_>>;

    /// Rejects values that are in range, but do not go with the rest.
    fn check_together(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Describes every setting.
    fn describe(&mut self) -> Vec<Setting> {
        let describe = |field: Field| Setting {
            name: field.name,
            value: field.value.shown(),
            expected: field.expected(),
            help: field.help,
            candidates: field.candidates,
        };
        self.fields().into_iter().map(describe).collect()
    }

    /// Changes the setting called `name`.
    fn set(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let mut fields = self.fields();
        if let Some(field) = fields.iter_mut().find(|field| field.name.eq_ignore_ascii_case(name)) {
            field.assign(value)?;
            return self.check_together();
        }
        let names: Vec<_> = fields.iter().map(|field| field.name).collect();
        let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Err(Error::UnknownSetting { name: name.to_owned(), value: value.to_owned(), known })
    }

    /// Applies a `key=value` assignment.
    fn assign(&mut self, assignment: &str) -> Result<(), Error> {
        let (key, value) =
            assignment.split_once('=').ok_or_else(|| Error::Assignment(assignment.to_owned()))?;
        self.set(key.trim(), value.trim())
    }

    /// Rejects values outside their declared ranges.
    fn validate(&mut self) -> Result<(), Error> {
        self.fields().iter_mut().try_for_each(|field| field.assign(&field.value.shown()))?;
        self.check_together()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    choice! {
        pub enum Shade {
            Light = "light",
            Dark = "dark",
        }
    }

    settings! {
        pub struct Inner {
            /// How dark.
            shade: Shade = Shade::Light;
        }
    }

    settings! {
        pub struct Outer {
            /// How fast,
            /// per step.
            rate: Option<f64> = None, in 0.5..=2, try ["1", "2"];
        }
        include {
            inner: Inner = Inner::default();
        }
    }

    #[test]
    fn settings_are_set_described_and_checked_by_name() {
        let mut outer = Outer::default();
        outer.set("Shade", "DARK").unwrap();
        outer.set("rate", "1.5").unwrap();
        assert_eq!(outer, Outer { rate: Some(1.5), inner: Inner { shade: Shade::Dark } });
        assert_eq!(outer.describe()[0].help, "How fast, per step.");
        assert_eq!(
            outer.set("rate", "NaN").unwrap_err().to_string(),
            "`rate` must be a number from 0.5 to 2, or auto, got NaN"
        );
        assert!(outer.set("pace", "1").unwrap_err().to_string().contains("rate, shade"));
        assert!(Outer { rate: Some(3.0), ..outer }.validate().is_err());
    }
}
