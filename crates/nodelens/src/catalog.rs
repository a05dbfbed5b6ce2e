//! The built-in methods, described.

use nodelens_embeddings::Method;
use serde::{Serialize, Serializer};
use serde_json::json;

/// A method that serialises as all there is to know about it: its facts, and its settings.
#[derive(Debug, Clone, PartialEq)]
pub struct MethodFacts(pub Method);

impl Serialize for MethodFacts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Self(method), about) = (self, self.0.about());
        let mut facts = json!(about);
        facts["name"] = method.name().into();
        facts["uses_weights"] = about.ignores_weights.is_none().into();
        facts["settings"] = json!(method.settings());
        facts.serialize(serializer)
    }
}

/// The built-in methods, and then their Mo- variants.
pub fn methods() -> Vec<MethodFacts> {
    let refined = Method::all().into_iter().filter_map(|method| method.refined().ok());
    Method::all().into_iter().chain(refined).map(MethodFacts).collect()
}
