//! From the list of tasks, the types that stand for any of them. None can be matched on from outside.

macro_rules! tasks {
    ($($file:ident::$name:ident $(+ $settings:ident)?,)+) => {
        $(pub mod $file;)+

        /// Which task, without its parameters.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(transparent)]
        pub struct TaskKind(Kind);

        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[serde(rename = "Task")]
        enum Kind {
            $($name,)+
        }

        /// A task with its parameters. It is used as a [`Task`], and serialises as its parameters alone.
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(transparent)]
        pub struct AnyTask(Any);

        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(untagged)]
        enum Any {
            $($name($file::$name),)+
        }

        /// The learners' settings that are some task's own. A file may hold any task's, and each heeds its own.
        #[derive(Debug, Clone, Default, PartialEq)]
        pub struct TaskSettings {
            $($($file: $file::$settings,)?)+
        }

        impl TaskSettings {
            pub fn knobs(&mut self, tasks: &[TaskKind]) -> Vec<sinew_model::knob::Knob<'_>> {
                let each = [$($(($file::$name::KIND, $file::$settings::knobs(&mut self.$file)),)?)+];
                each.into_iter().filter(|(task, _)| tasks.contains(task)).flat_map(|(_, knobs)| knobs).collect()
            }
        }

        impl TaskKind {
            pub const ALL: &[Self] = &[$(Self(Kind::$name),)+];

            /// As it is typed: `run`.
            pub fn name(self) -> &'static str {
                match self.0 {
                    $(Kind::$name => stringify!($file),)+
                }
            }

            /// As it is shown: `Run`.
            pub fn title(self) -> &'static str {
                match self.0 {
                    $(Kind::$name => stringify!($name),)+
                }
            }

            /// With its default parameters.
            pub fn usual(self) -> AnyTask {
                match self.0 {
                    $(Kind::$name => $file::$name::default().into(),)+
                }
            }

            /// From the text of a brain's terms.
            fn parse_parameters(self, text: &str) -> Result<AnyTask> {
                match self.0 {
                    $(Kind::$name => parameters::read::<$file::$name>(text).map(AnyTask::from),)+
                }
            }
        }

        impl AnyTask {
            pub fn kind(&self) -> TaskKind {
                match self.0 {
                    $(Any::$name(_) => TaskKind(Kind::$name),)+
                }
            }
        }

        impl std::ops::Deref for AnyTask {
            type Target = dyn Task;

            fn deref(&self) -> &Self::Target {
                match &self.0 {
                    $(Any::$name(task) => task,)+
                }
            }
        }

        impl std::ops::DerefMut for AnyTask {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match &mut self.0 {
                    $(Any::$name(task) => task,)+
                }
            }
        }

        $(
            impl $file::$name {
                pub const KIND: TaskKind = TaskKind(Kind::$name);
            }

            impl From<$file::$name> for AnyTask {
                fn from(task: $file::$name) -> Self {
                    Self(Any::$name(task))
                }
            }
        )+
    };
}
pub(super) use tasks;

impl Default for super::TaskKind {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl std::fmt::Display for super::TaskKind {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

impl std::str::FromStr for super::TaskKind {
    type Err = sinew_model::Refusal;

    fn from_str(name: &str) -> sinew_model::Result<Self> {
        let Some(&kind) = Self::ALL.iter().find(|kind| kind.name() == name) else {
            let names: Vec<_> = Self::ALL.iter().map(|kind| kind.name()).collect();
            sinew_model::refuse!("there is no task {name:?}; there are {}", names.join(", "))
        };
        Ok(kind)
    }
}
