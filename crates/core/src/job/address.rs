//! The parts of a URL or of a path with a query.

/// Each part is a slice of the text as it was written, which is never normalised and may have holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address<'a> {
    /// Without `://`. Empty for a bare path.
    pub scheme: &'a str,
    /// What stands before an `@`.
    pub user_info: Option<&'a str>,
    /// Without its port.
    pub host: &'a str,
    /// With its leading `/`.
    pub path: &'a str,
    /// After the `?`.
    pub query: Option<&'a str>,
    /// After the `#`.
    pub fragment: Option<&'a str>,
    /// Everything before the query and the fragment.
    pub base: &'a str,
}

impl<'a> Address<'a> {
    /// Splits any text; what is no URL is all path.
    pub fn new(text: &'a str) -> Self {
        let cut = |text: &'a str, mark| {
            text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)))
        };
        let (rest, fragment) = cut(text, '#');
        let (base, query) = cut(rest, '?');
        let (scheme, rest) =
            base.split_once("://").filter(|(scheme, _)| !scheme.contains('/')).unwrap_or(("", base));
        let (authority, path) =
            rest.split_at(if scheme.is_empty() { 0 } else { rest.find('/').unwrap_or(rest.len()) });
        let (user_info, host) =
            authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
        Self { scheme, user_info, host: cut(host, ':').0, path, query, fragment, base }
    }

    /// Whether it is one of Google's APIs.
    pub fn is_google_api(&self) -> bool {
        self.host.to_ascii_lowercase().ends_with(".googleapis.com")
    }
}
