// Package throng finds what is going on in a city from geotagged posts: when,
// where, what, and how sure.
//
// [Read] turns files into [Data], and [Detect] ranks the events in it. A
// [Detector] does the same on a stream. [Entropy], [Clusters], [Topics] and
// [Moran] each run one published method and return every intermediate series.
package throng
