//! Plans of cached, independent jobs that embed, score and rank.
