//! Label files, as judges, people and annotation tools write them.
