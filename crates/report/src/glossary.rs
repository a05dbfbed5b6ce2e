//! What each metric means, for a reader who meets it for the first time.

use nodelens_results::Metric::{self, *};

/// One line, such as "role score (higher is better): how well a model reads …".
pub(crate) fn definition(metric: Metric) -> String {
    format!("{} ({} is better): {}.", metric.label(), direction(metric), meaning(metric))
}

/// The same without its name.
pub(crate) fn explanation(metric: Metric) -> String {
    format!("{} ({} is better)", meaning(metric), direction(metric))
}

fn direction(metric: Metric) -> &'static str {
    if metric.higher_is_better() { "higher" } else { "lower" }
}

fn meaning(metric: Metric) -> &'static str {
    match metric {
        Accuracy => "the share of held-out nodes whose class is predicted right",
        MicroF1 => "the balance of precision and recall over all held-out labels, 0 to 1",
        MacroF1 => "the balance of precision and recall, with every class counting alike",
        ClassAuc => "how often a class member outscores a non-member; chance is 0.5",
        AveragePrecision => "how many of the top-scored nodes are in the class",
        R2 => "the share of the label's variance that is predicted; the mean gets 0",
        Rmse => "the root of the mean squared error, in the label's units",
        Mae => "the mean absolute error, in the label's units",
        RoleScore => "how well a model reads degree and centrality off it, 0 to 1",
        Psi => "psi, 0 if distances follow the node features and 1 if they are unrelated",
        PsiHeldOut => "ψ on nodes that its weights were not fitted on",
        PsiChance => "the ψ that the same vectors get when shuffled among the nodes",
        CommunityScore => "how well a model reads a node's community off it, 0 to 1",
        Cge => {
            "from “comparing graph embeddings”; how badly distances fit communities and edges, \
                where the best here gets 1"
        }
        CgeGlobal => "how far a graph drawn from its distances is from the real communities",
        CgeLocal => "how often such a graph prefers a pair without an edge to an edge",
        RecallAt10 => "the share of a node's hidden edges that are among its top ten",
        Mrr => "mean reciprocal rank, 1 over the place of the first hidden edge",
        LinkAuc => "how often a hidden edge outscores a random pair; chance is 0.5",
        LinkAucMatched => "link AUC among pairs of like degree and component",
        LinkAccuracy => "the share of hidden edges and other pairs that are told apart",
        LinkPrecision => "the share of the predicted edges that are real",
        LinkRecall => "the share of the hidden edges that are predicted",
        LinkSpecificity => "the share of the pairs without an edge that are predicted so",
        LinkF1 => "the balance of link precision and link recall",
        Nmi => "normalised mutual information of clusters and classes, 0 to 1",
        Ari => "adjusted Rand index of clusters and classes; random clusters get 0",
        Silhouette => "how much closer nodes are to their own cluster than to the next, -1 to 1",
    }
}
