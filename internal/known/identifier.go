package known

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb/geojson"
)

// idTitles match the titles of identifiers, the likeliest first. A row number such as OBJECTID is the last resort.
var idTitles = []*regexp.Regexp{
	regexp.MustCompile(`^geo_?id\d*$`),
	regexp.MustCompile(`^id$`),
	regexp.MustCompile(`code\d*$|fips|\d\dcd$`),
	regexp.MustCompile(`[_ ]id$|^locationid$`),
	regexp.MustCompile(`^(object|f|g)id$`),
}

// identifiers returns the cells of the likeliest column that tells all of so many places apart, or else empty ones.
func identifiers(titles []string, places int, cell func(place, column int) string) []string {
	ids := make([]string, places)
	for _, pattern := range idTitles {
		for column, title := range titles {
			if !pattern.MatchString(strings.ToLower(strings.TrimSpace(title))) {
				continue
			}
			distinct := map[string]bool{}
			for i := range ids {
				ids[i] = strings.TrimSpace(cell(i, column))
				distinct[ids[i]] = true
			}
			if len(distinct) == places && !distinct[""] {
				return ids
			}
		}
	}
	return make([]string, places)
}

// featureIDs returns the identifiers of some features: a property's, or else the features' own.
func featureIDs(features []*geojson.Feature) []string {
	keys := slices.Sorted(maps.Keys(features[0].Properties))
	return identifiers(append(keys, "fid"), len(features), func(i, column int) string {
		value := features[i].ID
		if column < len(keys) {
			value = features[i].Properties[keys[column]]
		}
		if number, ok := value.(float64); ok {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
		text, _ := value.(string)
		return text
	})
}
