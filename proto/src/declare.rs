//! The macros that turn a list of fields into a type with its codec.

/// An enum that keeps numbers it does not know, as protobuf requires.
macro_rules! open_enum {
    ($(#[$doc:meta])* $name:ident { $($value:ident = $number:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub i32);

        impl $name {
            $(pub const $value: Self = Self($number);)*

            /// Every value that has a name.
            pub const ALL_KNOWN: &[Self] = &[$(Self::$value),*];

            pub const NAMES: &[&str] = &[$(stringify!($value)),*];

            pub fn from_name(name: &str) -> Option<Self> {
                Self::ALL_KNOWN.iter().copied().find(|it| it.name() == Some(name))
            }

            /// `None` for a number that the protocol does not define.
            pub const fn name(self) -> Option<&'static str> {
                match self {
                    $(Self::$value => Some(stringify!($value)),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.write_str(name),
                    None => self.0.fmt(f),
                }
            }
        }
    };
}

macro_rules! proto_enum {
    ($(#[$doc:meta])* $name:ident $values:tt) => {
        open_enum! { $(#[$doc])* $name $values }

        impl crate::field::Element for $name {
            const WIRE_TYPE: u32 = crate::codec::VARINT;

            fn read(&mut self, input: &mut crate::codec::Input<'_>) -> crate::codec::Result {
                self.0.read(input)
            }

            fn write(&self, out: &mut Vec<u8>) {
                self.0.write(out);
            }
        }
    };
}

macro_rules! message {
    (
        $(#[$doc:meta])* $name:ident at $depth:literal { $($number:literal => $label:ident $field:ident: $holder:ty,)* }
        $($oneof:ident: $kind:ident { $($kind_number:literal => $variant:ident($payload:ty),)* })?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name {
            $(pub $field: $holder,)*
            $(pub $oneof: Option<$kind>,)?
        }

        $(
            #[doc = concat!("The alternatives of [`", stringify!($name), "`].")]
            #[derive(Clone, Debug, PartialEq)]
            pub enum $kind {
                $($variant($payload),)*
            }

            impl $kind {
                /// Each alternative's field number and name.
                pub const NAMES: &[(u32, &str)] = &[$(($kind_number, stringify!($variant))),*];

                /// The alternative's field number.
                pub const fn number(&self) -> u32 {
                    match self {
                        $(Self::$variant(_) => $kind_number,)*
                    }
                }
            }
        )?

        impl crate::Proto for $name {
            const OUTER_DEPTH: u32 = $depth;

            fn read_field(&mut self, tag: u32, input: &mut crate::codec::Input<'_>) -> crate::codec::Result {
                match tag >> 3 {
                    $($number => crate::field::$label::read(&mut self.$field, tag, input),)*
                    $($($kind_number if crate::field::fits::<$payload>(tag) => {
                        if !matches!(self.$oneof, Some($kind::$variant(_))) {
                            self.$oneof = Some($kind::$variant(Default::default()));
                        }
                        match &mut self.$oneof {
                            Some($kind::$variant(payload)) => crate::field::Element::read(payload, input),
                            _ => Ok(()),
                        }
                    })*)?
                    _ => input.skip(tag),
                }
            }

            fn encode(&self, out: &mut Vec<u8>) {
                $(crate::field::$label::write(&self.$field, $number, out);)*
                $(match &self.$oneof {
                    $(Some($kind::$variant(payload)) => crate::field::write(payload, $kind_number, out),)*
                    None => {}
                })?
            }
        }
    };
}
