// Package flickr holds what the reader of Flickr's files and the collector of its feed must agree on.
package flickr

// IsCoarse reports whether a photo's accuracy is too low to say where in a city it was taken.
func IsCoarse(accuracy int) bool {
	const district = 12 // on a scale where 1 is the world, 11 a city and 16 a street
	return accuracy > 0 && accuracy <= district
}
