//! The open files, and those on disk that they name or that name them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document::{Document, Role, uri_of};
use crate::files::folder_of;
use crate::files::paths::in_real_folder;
use crate::project::search;
use crate::script::parse::{beside, included_by, machine_line};
use crate::tasks::input::read_text;

#[derive(Default)]
pub struct Workspace {
    pub root: Option<PathBuf>,
    /// By URI.
    documents: BTreeMap<String, Arc<Document>>,
}

impl Workspace {
    pub fn open(&self, uri: &str) -> Option<Arc<Document>> {
        self.documents.get(uri).cloned()
    }

    pub fn insert(&mut self, document: Document) -> Arc<Document> {
        let document = Arc::new(document);
        self.documents.insert(document.uri.clone(), document.clone());
        document
    }

    pub fn close(&mut self, uri: &str) -> Option<Arc<Document>> {
        self.documents.remove(uri)
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = Arc<Document>> {
        self.documents.values().filter(move |it| it.role == role).cloned()
    }

    /// As it stands in the editor, or else on disk.
    pub fn at(&self, path: &Path) -> Option<Arc<Document>> {
        let real = in_real_folder(path);
        let open = self.documents.values().find(|it| in_real_folder(&it.path) == real).cloned();
        open.or_else(|| {
            Some(Arc::new(Document::new(
                &uri_of(&real),
                None,
                &read_text(Some(path).filter(|it| it.is_file())?).ok()?,
                None,
            )))
        })
    }

    /// A definition itself, or the file that a script's `machine` line names.
    pub fn machine_of(&self, document: &Arc<Document>) -> Option<Arc<Document>> {
        match document.role {
            Role::Definition => Some(document.clone()),
            Role::Script => self.at(&named_by(document)?),
            _ => None,
        }
    }

    /// Those in the editor's folder, or else beside the machine, with all that they include.
    pub fn scripts_of(&self, machine: &Document) -> Vec<Arc<Document>> {
        let root = self
            .root
            .as_deref()
            .filter(|it| machine.path.starts_with(it))
            .unwrap_or(folder_of(&machine.path));
        let is_script =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("sim"));
        let found = search::find(&[root.to_owned()], is_script).files;
        let real = in_real_folder(&machine.path);
        let names_it =
            |script: &Arc<Document>| named_by(script).is_some_and(|it| in_real_folder(&it) == real);
        let mut scripts: Vec<_> = found
            .iter()
            .filter_map(|it| self.at(it))
            .chain(self.with_role(Role::Script))
            .filter(names_it)
            .collect();
        let included = scripts
            .iter()
            .flat_map(|it| included_by(&it.path, &it.text))
            .filter_map(|it| self.at(&it));
        scripts.extend(included.collect::<Vec<_>>());
        scripts.sort_by(|a, b| a.uri.cmp(&b.uri));
        scripts.dedup_by(|a, b| a.uri == b.uri);
        scripts
    }
}

fn named_by(script: &Document) -> Option<PathBuf> {
    Some(beside(&script.path, &machine_line(&script.text).ok()??.file))
}
