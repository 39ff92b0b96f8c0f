//! Between paths and URIs. It goes by the text alone, so that Windows paths are tested on every system.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

fn split_drive(path: &str) -> Option<(&str, &str)> {
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
    has_drive.then(|| path.split_at(2))
}

/// `path` has `/` between its parts. One that is relative stays so.
pub fn of(path: &str) -> String {
    let encoded = |text| utf8_percent_encode(text, NOT_IN_A_PATH);
    if let Some(shared) =
        path.strip_prefix("//?/UNC/").or(path.strip_prefix("//").filter(|it| !it.starts_with("?/")))
    {
        return format!("file://{}", encoded(shared));
    }
    match split_drive(path.trim_start_matches("//?/")) {
        Some((drive, rest)) => format!("file:///{drive}{}", encoded(rest)),
        None if path.starts_with('/') => format!("file://{}", encoded(path)),
        None => encoded(path).to_string(),
    }
}

pub fn path_in(uri: &str) -> String {
    let Some(rest) = uri.strip_prefix("file://") else { return uri.to_owned() };
    let path =
        percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest)).decode_utf8_lossy();
    match path.strip_prefix('/') {
        Some(local) if split_drive(local).is_some() => local.to_owned(),
        Some(_) => path.into_owned(),
        None => format!("//{path}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_keep_their_form() {
        for (path, uri) in [
            ("/My Game/ö.sim", "file:///My%20Game/%C3%B6.sim"),
            ("C:/game/a b", "file:///C:/game/a%20b"),
            ("//nas/game/a", "file://nas/game/a"),
        ] {
            assert_eq!((of(path), path_in(uri)), (uri.to_owned(), path.to_owned()));
        }
        assert_eq!(of("//?/C:/game/a"), "file:///C:/game/a");
        assert_eq!(of("//?/UNC/nas/game/a"), "file://nas/game/a");
        assert_eq!(of("a:b/c#d"), "a%3Ab/c%23d");
        assert_eq!(path_in("file:///c%3A/My%20Game/a.sim"), "c:/My Game/a.sim");
    }
}
