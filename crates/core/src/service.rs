//! The schedulers that cronvoy knows, and the facts in which they differ.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Service {
    #[default]
    Scheduler,
    #[serde(rename = "bigquery")]
    BigQuery,
    AppEngine,
    Composer,
    Crontab,
    Kubernetes,
    GithubActions,
}

impl Service {
    pub const ALL: [Self; 7] = [
        Self::Scheduler,
        Self::BigQuery,
        Self::AppEngine,
        Self::Composer,
        Self::Crontab,
        Self::Kubernetes,
        Self::GithubActions,
    ];
    pub const GOOGLE: [Self; 3] = [Self::Scheduler, Self::BigQuery, Self::AppEngine];

    /// The spelling in `--for`, JSON and page links.
    pub fn id(self) -> &'static str {
        match self {
            Self::Scheduler => "scheduler",
            Self::BigQuery => "bigquery",
            Self::AppEngine => "app-engine",
            Self::Composer => "composer",
            Self::Crontab => "crontab",
            Self::Kubernetes => "kubernetes",
            Self::GithubActions => "github-actions",
        }
    }

    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.id().eq_ignore_ascii_case(id))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Scheduler => "Cloud Scheduler",
            Self::BigQuery => "BigQuery",
            Self::AppEngine => "App Engine",
            Self::Composer => "Cloud Composer",
            Self::Crontab => "crontab",
            Self::Kubernetes => "Kubernetes",
            Self::GithubActions => "GitHub Actions",
        }
    }

    pub fn takes_cron(self) -> bool {
        !matches!(self, Self::BigQuery | Self::AppEngine)
    }

    /// Whether it takes Google's English-like format.
    pub fn takes_groc(self) -> bool {
        Self::GOOGLE.contains(&self)
    }

    /// Whether a job with no zone of its own runs in UTC. Elsewhere a host or a setting decides.
    pub fn defaults_to_utc(self) -> bool {
        self.takes_groc() || self == Self::GithubActions
    }

    /// The shortest gap between runs that it allows, in minutes.
    pub fn minimum_gap(self) -> u32 {
        match self {
            Self::BigQuery | Self::GithubActions => 5,
            _ => 1,
        }
    }
}

impl std::fmt::Display for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.title())
    }
}
