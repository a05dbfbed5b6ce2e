//! RolX (Henderson et al., "RolX: Structural Role Extraction & Mining in Large Graphs", KDD 2012).

use ndarray::{Array2, ArrayView2, aview1};
use nodelens_graph_core::{Graph, Monitor, Role};
use nodelens_numerics::{dense, kmeans, random};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::refex::ALWAYS_POSSIBLE_ROLES;
use super::{Refex, RefexModel, nmf};
use crate::distinct::{Distinct, select_rows};
use crate::{About, Context, Cost, Embedder, Error, Family, Learned, Operation, Trained};

const UPDATE: Operation = Operation::new("rolx: update a factor", 0.08);

/// Roles are fitted to at most so many different rows of features.
const SAMPLE: usize = 2048;

settings! {
    /// RolX: each node as a mixture of roles, found by factoring ReFeX's features.
    pub struct Rolx {
        /// The most roles to consider when no dimension is given.
        max_roles: usize = 8, in 2..=64;
        /// The most iterations of the factorisation.
        iterations: usize = 200, in 1..=100_000, try ["20", "200"];
    }
    include {
        /// The features that are factored.
        refex: Refex = Refex::default();
    }
}

/// The roles that RolX found, in terms of features that any graph has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RolxModel {
    refex: RefexModel,
    /// What each feature is divided by.
    units: Vec<f64>,
    /// For each role, the weight of each feature.
    profiles: Vec<Vec<f64>>,
}

impl Rolx {
    /// Finds the roles of `model` in any graph.
    fn apply(
        &self,
        model: &RolxModel,
        graph: &Graph,
        context: &mut Context,
    ) -> Result<Trained, Error> {
        let mut features = Distinct::of(&self.refex.replay(&model.refex, graph, context)?);
        if !model.is_sound(features.rows.ncols()) {
            return Err(Error::Model("its roles do not match its features".into()));
        }
        features.rows /= &aview1(&model.units);
        model.assign(&features, &context.request.monitor)
    }

    /// The profiles that describe `data` in the fewest bits.
    fn shortest(&self, data: ArrayView2<f64>, monitor: &Monitor) -> Result<Array2<f64>, Error> {
        let most = self.max_roles.min(data.nrows()).min(data.ncols());
        let stage = monitor.stage("choosing the number of roles", most - most.min(2) + 1);
        let trial = |roles| {
            let profiles = nmf::profiles(data, roles, self.iterations, monitor)?;
            let memberships = nmf::memberships(data, profiles.view(), monitor)?;
            let lengths =
                (1..=8).map(|bits| description_length(data, &memberships, &profiles, bits));
            stage.advance(1)?;
            Ok((lengths.fold(f64::INFINITY, f64::min), profiles))
        };
        let trials: Result<Vec<_>, Error> =
            (most.min(2)..=most).into_par_iter().map(trial).collect();
        Ok(trials?.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a trial").1)
    }
}

/// The bits to write down both factors with `bits` to a number, and then their errors, taken as
/// Gaussian. Terms that are the same for all factors are left out.
fn description_length(
    data: ArrayView2<f64>,
    memberships: &Array2<f64>,
    profiles: &Array2<f64>,
    bits: usize,
) -> f64 {
    let quantised = |factor: &Array2<f64>| {
        let levels =
            kmeans::of_values(factor.as_slice().expect("factors are contiguous"), 1 << bits);
        let level = |row, at| levels.of_point[row * factor.ncols() + at] as usize;
        Array2::from_shape_fn(factor.dim(), |(row, at)| levels.centres[(level(row, at), 0)])
    };
    let errors = dense::product(quantised(memberships).view(), quantised(profiles).view()) - data;
    // Features are of size 1, and errors below a hundredth of that are not worth a bit.
    let variance = errors.pow2().sum() / data.len() as f64 + 1e-4;
    (bits * (memberships.len() + profiles.len())) as f64 + data.len() as f64 / 2.0 * variance.log2()
}

impl RolxModel {
    /// The roles of the nodes, from their features in the model's units.
    fn assign(&self, features: &Distinct, monitor: &Monitor) -> Result<Trained, Error> {
        let shape = (self.profiles.len(), self.units.len());
        let profiles = Array2::from_shape_fn(shape, |(role, at)| self.profiles[role][at]);
        let memberships = nmf::memberships(features.rows.view(), profiles.view(), monitor)?;
        let vectors = features.spread(memberships.view());

        let names = self.refex.feature_names();
        let describe = |profile: &Vec<f64>| {
            let total: f64 = profile.iter().sum();
            let shares = profile.iter().map(|weight| weight / total);
            let mut features: Vec<_> = names.iter().cloned().zip(shares).collect();
            features.sort_by(|a, b| b.1.total_cmp(&a.1));
            Role { nodes: 0, features }
        };
        let mut roles: Vec<_> = self.profiles.iter().map(describe).collect();
        for row in vectors.rows() {
            let strongest = (0..row.len()).min_by(|&a, &b| row[b].total_cmp(&row[a]));
            roles[strongest.expect("there are roles")].nodes += 1;
        }
        Ok(Trained { roles, ..vectors.into() })
    }

    fn is_sound(&self, features: usize) -> bool {
        let fits = |values: &Vec<f64>, top: f64| {
            values.len() == features && values.iter().all(|&value| value > 0.0 && value <= top)
        };
        (1..=features).contains(&self.profiles.len())
            && fits(&self.units, f64::MAX)
            && self.profiles.iter().all(|profile| fits(profile, 1e9))
    }
}

impl Embedder for Rolx {
    fn about(&self) -> About {
        About {
            name: "rolx",
            title: "RolX",
            family: Family::Structural,
            captures: "a node's mixture of roles, such as hub, bridge or clique member",
            ..self.refex.about()
        }
    }

    fn cost(&self, graph: &Graph, dimension: usize) -> Cost {
        let (nodes, roles) = (
            graph.node_count() as f64,
            dimension.min(graph.node_count().max(ALWAYS_POSSIBLE_ROLES)) as f64,
        );
        let rows = nodes.min(SAMPLE as f64) * self.iterations as f64 + 12.0 * nodes;
        self.refex.cost(graph, dimension.max(32)) + UPDATE * (rows * roles * (roles + 64.0))
    }

    fn train(&self, graph: &Graph, context: &mut Context) -> Result<Trained, Error> {
        match context.learned {
            Some(Learned::Rolx(model)) => return self.apply(model, graph, context),
            Some(_) => return Err(Error::Model("rolx did not make it".into())),
            None => {}
        }
        let (refex, values) = self.refex.extract(graph, context, false)?;
        let mut features = Distinct::of(&values);
        drop(values);
        // Without a common unit, the features of the last generation would decide everything.
        let unit = |column: ndarray::ArrayView1<f64>| column.mean().filter(|&mean| mean > 0.0);
        let columns = features.rows.columns().into_iter();
        let units: Vec<_> = columns.map(|column| unit(column).unwrap_or(1.0)).collect();
        features.rows /= &aview1(&units);

        let (request, kinds) = (context.request, features.rows.nrows());
        let sample = random::distinct(&mut random::stream(request.seed, &[]), kinds, SAMPLE);
        let sample = select_rows(features.rows.view(), &sample);
        let mut profiles = match request.dimension.map(|roles| roles.min(units.len())) {
            Some(roles) => nmf::profiles(sample.view(), roles, self.iterations, &request.monitor)?,
            None => self.shortest(sample.view(), &request.monitor)?,
        };
        // Brings all roles to a like size, or the one that every node has a share of would be the
        // strongest everywhere.
        let memberships = nmf::memberships(sample.view(), profiles.view(), &request.monitor)?;
        for (mut profile, role) in profiles.rows_mut().into_iter().zip(memberships.columns()) {
            profile *= (role.dot(&role) / role.len() as f64).sqrt().max(0.01);
        }
        if profiles.nrows() > kinds {
            context.notice(format!(
                "there are more roles than kinds of node ({kinds}), so some \
             roles repeat others; fewer dimensions would do"
            ));
        }
        let profiles = profiles.rows().into_iter().map(|row| row.to_vec()).collect();
        let model = RolxModel { refex, units, profiles };
        let trained = model.assign(&features, &request.monitor)?;
        Ok(Trained { learned: request.keep_model.then_some(Learned::Rolx(model)), ..trained })
    }
}
