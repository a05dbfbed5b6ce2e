//! Fetches a dataset's files. A file appears under its name only once it is whole and checked.

use std::io::{Cursor, Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nodelens::graph::Monitor;
use ring::digest::{SHA256, digest};
use ureq::tls::TlsConfig;

use super::{Origin, Source};

/// No download or unpacked file of the catalog is half as large.
const MOST_BYTES: u64 = 256 << 20;
const STEP: u64 = 1 << 16;

/// Downloads `url`, and puts every file of `source` that comes from it into `folder`.
pub(super) fn save(
    url: &str,
    source: &Source,
    folder: &Path,
    timeout: Duration,
    monitor: &Monitor,
) -> Result<()> {
    let body = get(url, timeout, monitor).context("the download failed")?;
    for file in source.files().filter(|file| matches!(file.origin, Origin::Url(own) if own == url))
    {
        let unzipped = url.ends_with(".zip").then(|| unzip(&body, file.name)).transpose()?;
        let bytes = unzipped.as_ref().unwrap_or(&body);
        if let Some(expected) = file.sha256 {
            let hash = digest(&SHA256, bytes);
            let found: String = hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
            ensure!(found == expected, "{} has the SHA-256 {found}, not {expected}", file.name);
        }
        let suffix = if url.ends_with(".gz") { ".gz" } else { "" };
        std::fs::create_dir_all(folder)?;
        let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
        unfinished.write_all(bytes)?;
        unfinished.persist(folder.join(format!("{}{suffix}", file.name)))?;
    }
    Ok(())
}

fn get(url: &str, timeout: Duration, monitor: &Monitor) -> Result<Vec<u8>> {
    // ureq's own choice, aws-lc, takes minutes to compile.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum ciphers, which public data does not need"
    )]
    let cryptography = rustls::crypto::ring::default_provider().into();
    let config = ureq::Agent::config_builder()
        .tls_config(TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography).build())
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout));
    let body = config.build().new_agent().get(url).call()?.into_body();
    let stage = monitor.stage("downloading", body.content_length().unwrap_or(MOST_BYTES) as usize);
    let (mut reader, mut bytes) = (body.into_with_config().limit(MOST_BYTES).reader(), Vec::new());
    loop {
        match reader.by_ref().take(STEP).read_to_end(&mut bytes)? {
            0 => return Ok(bytes),
            read => stage.advance(read)?,
        }
    }
}

/// The file called `name`, in any folder of the `archive`.
fn unzip(archive: &[u8], name: &str) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(archive))?;
    let is_wanted = |path: &str| path.rsplit('/').next() == Some(name);
    let at = archive.file_names().position(|path| path.is_ok_and(|path| is_wanted(&path)));
    let member = archive.by_index(at.with_context(|| format!("the archive holds no {name}"))?)?;
    let mut bytes = Vec::new();
    let read = member.take(MOST_BYTES).read_to_end(&mut bytes)?;
    ensure!((read as u64) < MOST_BYTES, "{name} is past the limit of {} MB", MOST_BYTES >> 20);
    Ok(bytes)
}
