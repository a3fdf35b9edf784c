//! Objects, joints and degrees of freedom are three lists, each with its own kind of index, as in MuJoCo.

use typed_index_collections::TiVec;

macro_rules! index_type {
    ($(#[$doc:meta])* $id:ident, $list:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        /// A list that only that index type can index.
        pub type $list<T> = TiVec<$id, T>;

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }

            /// The same id, after `by` entries are put before it.
            pub fn shifted(self, by: usize) -> Self {
                Self::from(self.index() + by)
            }
        }

        impl From<usize> for $id {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$id> for usize {
            fn from(id: $id) -> Self {
                id.index()
            }
        }
    };
}

index_type! {
    /// A rigid body.
    ObjectId, PerObject
}
index_type! {
    /// A joint. An object may have several, which act in turn.
    JointId, PerJoint
}
index_type! {
    /// A degree of freedom: one value of a joint. Users call it by its joint's name.
    DofId, PerDof
}
