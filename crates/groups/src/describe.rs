//! Finds communities, roles and unusual nodes, and puts their descriptions together.

use nodelens_graph_core::{Dataset, Monitor, message};
use nodelens_node_features::Features;
use nodelens_node_features::communities::LeidenParams;
use nodelens_results::groups::{Groups, NodeGroups};
use serde::{Deserialize, Serialize};

use crate::measures::Measures;
use crate::traits::Traits;
use crate::{Error, communities, random_graph, roles, unusual};

/// Settings for describing a graph.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GroupsOptions {
    /// The number of roles. The default is as many as differ clearly, up to 8.
    pub roles: Option<usize>,
    /// Higher values give more and smaller communities. At 1, plain modularity is raised.
    pub resolution: f64,
    /// The most communities to describe. Every node gets its community all the same.
    pub listed: usize,
    /// Seeds the communities. Roles take no random numbers.
    pub seed: u64,
}

impl Default for GroupsOptions {
    fn default() -> Self {
        Self { roles: None, resolution: 1.0, listed: 1000, seed: 0 }
    }
}

impl GroupsOptions {
    /// The most roles that can be asked for.
    pub const MOST_ROLES: usize = 32;

    /// Rejects settings that no graph could make valid.
    pub fn validate(&self) -> Result<(), Error> {
        match self.roles {
            Some(roles) if !(1..=Self::MOST_ROLES).contains(&roles) => Err(Error::Roles(roles)),
            _ => Ok(self.leiden().validate()?),
        }
    }

    fn leiden(&self) -> LeidenParams {
        LeidenParams { resolution: self.resolution, seed: self.seed }
    }

    /// Describes the graph of `dataset`, with its labels, attributes and names.
    ///
    /// It needs the clustering and the betweenness of every node, and computes whichever is not
    /// among the `features` that are known for this graph.
    pub fn describe(
        &self,
        dataset: &Dataset,
        features: Option<&Features>,
        monitor: &Monitor,
    ) -> Result<Groups, Error> {
        self.validate()?;
        let (graph, sides) = (&dataset.graph, dataset.sides.as_ref());
        let measures = Measures::of(dataset, features, self.seed, monitor)?;
        let mut notices = Vec::from_iter(measures.notice());

        let stage = monitor.stage("finding groups", 3);
        let undirected = graph.undirected();
        let found = self.leiden().fit(&undirected, monitor)?;
        stage.advance(1)?;
        let chance = random_graph::Chance::of(&undirected, sides, self.leiden(), monitor)?;
        stage.advance(1)?;

        let traits = Traits::of(dataset);
        let (roles, role_of_node) = roles::find(dataset, &measures, &traits, self.roles);
        if let Some(wanted) = self.roles.filter(|&wanted| wanted != roles.len()) {
            let why = if wanted > roles.len() {
                "the nodes of each are too alike to divide further"
            } else {
                "sides, and nodes without edges, are always kept apart"
            };
            let found = roles.len();
            notices.push(message!("the number of roles is {found} and not {wanted}: {why}"));
        }
        monitor.check()?;
        let (communities, inside) = communities::describe(dataset, &found, &traits, self.listed);
        let unusual = unusual::find(dataset, &measures);
        stage.advance(1)?;

        Ok(Groups {
            nodes: graph.node_count(),
            modularity: found.modularity,
            random_modularity: chance.modularity,
            structure: chance.judge(found.modularity),
            inside,
            community_count: found.sizes.len(),
            communities,
            roles,
            unusual_count: unusual.reasons.len(),
            unusual: unusual.listed,
            notices,
            of_nodes: Some(
                NodeGroups {
                    community: found.of_node,
                    role: role_of_node,
                    unusual: unusual.scores,
                    reasons: unusual.reasons,
                }
                .into(),
            ),
        })
    }
}
