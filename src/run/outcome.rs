//! How a run ended, and what the benchmark made of it.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// `None` where no verdict was found, which is not a failure.
    pub verdict: Option<Verdict>,
    /// Independent of the verdict: a run can time out and still pass.
    pub stop: StopReason,
    /// The harness's own word for the ending: its exit status or exception.
    pub exit_status: Option<String>,
}

impl Outcome {
    pub fn resolved(&self) -> Option<bool> {
        self.verdict.as_ref().map(|verdict| verdict.resolved)
    }

    pub fn tests(&self) -> Option<&TestReport> {
        self.verdict.as_ref()?.tests.as_ref()
    }
}

/// The benchmark's judgement of one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Verdict {
    pub resolved: bool,
    /// The score, where the benchmark gives one. Only 1 or more is resolved.
    pub reward: Option<f64>,
    pub tests: Option<TestReport>,
    /// The share of fail-to-pass tests that pass, from a table that does not give their counts.
    pub f2pf: Option<f64>,
}

impl From<bool> for Verdict {
    fn from(resolved: bool) -> Self {
        Self { resolved, ..Self::default() }
    }
}

/// How a patch did on the tests that the fix should turn green, and on those that it must keep so.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestReport {
    pub fail_to_pass_passed: u32,
    pub fail_to_pass_failed: u32,
    pub pass_to_pass_passed: u32,
    pub pass_to_pass_failed: u32,
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    Submitted,
    StepLimit,
    CostLimit,
    Timeout,
    ContextOverflow,
    Stuck,
    FormatErrors,
    Infrastructure,
    #[default]
    Unknown,
}

impl StopReason {
    pub const ALL: [Self; 9] = [
        Self::Submitted,
        Self::StepLimit,
        Self::CostLimit,
        Self::Timeout,
        Self::ContextOverflow,
        Self::Stuck,
        Self::FormatErrors,
        Self::Infrastructure,
        Self::Unknown,
    ];

    /// The name in machine formats.
    pub fn key(self) -> &'static str {
        match self {
            Self::Submitted => "submitted",
            Self::StepLimit => "step_limit",
            Self::CostLimit => "cost_limit",
            Self::Timeout => "timeout",
            Self::ContextOverflow => "context_overflow",
            Self::Stuck => "stuck",
            Self::FormatErrors => "format_errors",
            Self::Infrastructure => "infrastructure",
            Self::Unknown => "unknown",
        }
    }
}
