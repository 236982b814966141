// Package throng finds what is going on in a city from geotagged posts: when,
// where, what, and how sure.
//
// [Read] turns files into [Data], and [Detect] ranks the events in it. [Places] gathers them by
// place, [Forecast] looks ahead, and a [Detector] works on a stream. [Entropy], [Clusters], [Topics]
// and [Moran] each run one published method and return every intermediate series.
//
// The values in results are in the packages event, geo and post, and have short names here.
// Package report writes results, and package evaluate scores them. docs/library.md is a guide.
package throng
