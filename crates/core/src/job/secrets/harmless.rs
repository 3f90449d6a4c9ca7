//! What is plainly harmless. Everything else is taken for a secret, since no list of secrets' names is whole.

/// Words in a name that make its value a credential, whatever that looks like.
const CREDENTIAL_WORDS: &str = "apikey auth authorization bearer cookie credential credentials creds jwt pass \
    passphrase passwd password pw pwd secret session sig signature token";

/// These are as often the name of something else.
const DOUBTFUL_WORDS: &str = "code dsn hash key nonce otp pin salt seed";

/// Words in a name that say what a job is to do, so that ordinary words are expected in its value.
const OPTION_WORDS: &str = "accept action agent app application batch branch bucket cache caller category channel \
    charset cluster command component control count country currency database dataset date day days delimiter \
    destination dir directory domain encoding entity env environment event feed field fields file filter folder \
    format frequency function group granularity home host hour hours index instance interval job kind label lang \
    language lc level limit locale location log logname mailfrom mailto market method minutes mode model module \
    month name namespace offset op operation order origin output page partition path period pgdatabase pghost pgport pguser pipeline platform port \
    prefix priority profile project pythonpath queue range reason region report resource retries schedule schema \
    scope service shell site size sort source stage status step suffix table tag tags target task team template \
    tenant tier timeout timezone topic trigger type tz user v version view week window workflow year zone";

/// Words that are harmless under any name that is not a credential's.
const PLAIN_VALUES: &str = "all always asc async auto backup batch cleanup cloud cron csv daily debug default delta \
    desc dev development disabled dry enabled error export false full gzip hourly html import incremental info \
    json latest live manual monthly never nightly none null parquet partial prod production refresh run \
    scheduled scheduler staging start stop sync test text tick today true update utc warn warning weekly xml \
    yesterday";

/// Longer numbers are more often keys than counts, dates or ids.
const LONGEST_NUMBER: usize = 12;

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The stretches of digits, of capitals, and of small letters with the capital before them.
fn humps(token: &str) -> Vec<&str> {
    let bytes = token.as_bytes();
    let starts_hump = |at: &usize| {
        let (before, here) = (bytes[at - 1], bytes[*at]);
        let opens_word = here.is_ascii_uppercase() && bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        before.is_ascii_digit() != here.is_ascii_digit()
            || opens_word
            || before.is_ascii_lowercase() && here.is_ascii_uppercase()
    };
    let edges: Vec<usize> =
        [0].into_iter().chain((1..bytes.len()).filter(starts_hump)).chain([bytes.len()]).collect();
    edges.windows(2).map(|edge| &token[edge[0]..edge[1]]).collect()
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty())
}

fn words(name: &str) -> Vec<&str> {
    tokens(name).flat_map(humps).collect()
}

fn is_credential_word(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    lists(CREDENTIAL_WORDS, word)
        || ["password", "passwd", "secret", "token"].iter().any(|end| lower.ends_with(end))
}

/// Whether a name says that its value is a credential, as `X-Api-Key` and `DB_PASS` do.
pub fn names_credential(name: &str) -> bool {
    let words = words(name);
    let is_key = words.last().is_some_and(|last| last.eq_ignore_ascii_case("key"))
        && !words.iter().any(|word| lists("idempotency partition primary sort", word));
    is_key || words.into_iter().any(is_credential_word)
}

/// The same in free text, where a name such as `token_count` or `key` mostly stands for something else.
pub(super) fn is_credential_in_prose(name: &str, value: &str) -> bool {
    let is_marker = value.starts_with(['$', '@', '{', '<']) || value.starts_with("projects/");
    let is_named_so = match words(name)[..] {
        [.., last] if is_credential_word(last) => true,
        [.., kind, last] if lists("access api auth encryption license private secret signing", kind) => {
            lists("key", last)
        }
        [.., last] => lists(DOUBTFUL_WORDS, last) && value.len() >= 6 && !is_wordy(value),
        [] => false,
    };
    is_named_so && !is_marker && !is_switch(value)
}

fn is_switch(value: &str) -> bool {
    value.is_empty() || lists("true false null none yes no on off 0 1", value)
}

/// Whether the value of a header, a query parameter, an attribute or a variable may be shown.
pub(super) fn is_harmless(name: &str, value: &str) -> bool {
    let has_word_of = |list| words(name).iter().any(|word| lists(list, word));
    let is_commonplace =
        |token: &str| token.len() <= 2 || lists(PLAIN_VALUES, token) || is_number(token) && token.len() <= 4;
    match () {
        () if is_switch(value) => true,
        // Only the path of a file that holds the secret.
        () if value.starts_with('/') && value.contains('.') && is_wordy(value) => true,
        () if names_credential(name) || has_word_of(DOUBTFUL_WORDS) => false,
        () if has_word_of(OPTION_WORDS) => is_wordy(value),
        () => {
            value.len() <= 3
                || value.len() <= 25
                    && value.is_ascii()
                    && tokens(value).all(is_commonplace)
                    && tokens(value).count() <= 3
        }
    }
}

fn is_number(token: &str) -> bool {
    token.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether text is made of words and short numbers, as against looking random.
pub(super) fn is_wordy(text: &str) -> bool {
    let is_hex_key = text.split(|c: char| !c.is_ascii_hexdigit() && c != '-').any(|stretch| {
        stretch.len() >= 20 && stretch.contains(char::is_alphabetic) && stretch.contains(char::is_numeric)
    });
    !is_hex_key && tokens(text).all(is_word)
}

/// `sync`, `sendMessage`, `central1`, `v1beta1` and `2027` are words.
fn is_word(token: &str) -> bool {
    if is_number(token) || token.len() <= 5 {
        return token.len() <= LONGEST_NUMBER;
    }
    let (numbers, letters): (Vec<&str>, Vec<&str>) =
        humps(token).into_iter().partition(|hump| is_number(hump));
    let is_version = token.starts_with('v') && letters[1..].iter().all(|word| lists("alpha beta p", word));
    let has_few_digits = match numbers[..] {
        [] => true,
        [number] => token.len() < 12 && number.len() <= 4 && (letters.len() == 1 || number.len() == 1),
        _ => is_version,
    };
    let has_long_humps = letters.len() == 1 || is_version || token.len() > 3 * letters.len();
    has_few_digits && has_long_humps && letters.into_iter().all(can_be_said)
}

fn can_be_said(word: &str) -> bool {
    let lower = word.to_ascii_lowercase();
    let count = |letters: &str| lower.matches(|c| letters.contains(c)).count();
    let longest = if word.bytes().all(|byte| byte.is_ascii_uppercase()) { 10 } else { 20 };
    word.len() <= 5
        || word.len() <= longest
            && count("aeiouy") * 7 >= word.len()
            && lower.split(|c| "aeiouy".contains(c)).all(|consonants| consonants.len() <= 5)
            && count("jqxz") * 2 + count("kvw") < 5
}
