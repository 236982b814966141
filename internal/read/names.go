package read

import (
	"slices"
	"strings"
	"unicode"
)

// field is a part that a column can play.
type field int

const (
	fieldTime  field = iota
	fieldClock       // the time of day, where fieldTime has only the date
	fieldLat
	fieldLon
	fieldPoint  // both coordinates in one cell
	fieldBox    // the box of a place, for posts with no point
	fieldCoarse // true where the place is only a district or a city
	fieldID
	fieldUser
	fieldText
	fieldTags
	fieldSource
	fieldCount
	fieldCategory // one tag, whatever spaces it has
	fieldIncident // shared by the rows of one incident

	fields
)

func (f field) String() string {
	return [fields]string{
		"time", "time of day", "lat", "lon", "point", "box", "coarse", "id", "user", "text", "tags", "source", "count", "category", "incident",
	}[f]
}

// naming says what the column of a field tends to be called.
type naming struct {
	whole string // whole names without their separators, the likeliest first
	words string // words that may be part of a longer name
}

var namings = [fields]naming{
	fieldTime: {
		"time timestamp datetime createdat createdtime createddate datetaken postedat eventtime utctime localtime " +
			"date created ts dt zeit zeitpunkt zeitstempel datum fecha hora heure tijd uhrzeit day hour hr",
		"time timestamp datetime date at dt ts utc epoch datum fecha starttime stoptime endtime",
	},
	fieldLat: {"lat latitude breitengrad breite latitud breedtegraad y", "lat latitude"},
	fieldLon: {
		"lon longitude lng long längengrad länge laengengrad longitud lengtegraad x",
		"lon longitude lng long",
	},
	fieldPoint: {
		"geometrycoordinates geometry geom thegeom wkt point coordinates coords location position " +
			"latlon latlng latlong lonlat lnglat geocoordinatescoordinates",
		"geometry geom wkt point coordinates coords location geolocation position geo latlon latlng lonlat",
	},
	fieldBox:    {"bbox boundingbox placebbox placeboundingbox geogeobbox placeboundingboxcoordinates", ""},
	fieldCoarse: {"coarse", ""},
	fieldID:     {"idstr id postid tweetid statusid photoid mediaid checkinid uniquekey uuid guid featureid", ""},
	fieldUser: {
		"user userid useridstr authorid author username screenname userscreenname authorusername authorname " +
			"owner ownerid uid handle", "",
	},
	fieldText:   {"fulltext text caption captiontext tweet tweettext content message body", ""},
	fieldTags:   {"tags hashtags tag hashtag keywords entitieshashtags", ""},
	fieldSource: {"source feed", ""},
	fieldCount:  {"count", ""},
	fieldCategory: {
		"category complainttype offense offence offensetype offencetype offensedescription crimetype primarytype incidenttype " +
			"incidentcategory calltype eventtype requesttype servicename problem nature kategorie categoria categorie type", "",
	},
	fieldIncident: {
		"incidentnumber incidentnum incidentno incidentid incident casenumber caseid callnumber callid cadnumber " +
			"reportnumber eventnumber collisionid crashid", "",
	},
}

// Words that mark a column as being about something other than the post's own time and place.
const besideThePoint = "user author owner profile home account updated update modified closed due resolved " +
	"resolution upload uploaded loaded ingested retrieved birth zone offset duration retweeted quoted"

// Scores of a name for a field.
const (
	scoreWhole  = 200 // less its place in the list
	scoreWord   = 100
	scoreLetter = 50 // "x" and "y" could be anything
	scoreBeside = 20
	scoreValues = 10 // no name fits, but the values do
)

// columnName is a column's name in lower-case words.
type columnName struct {
	words  []string
	joined string
}

// splitName parts "pickupLatitude", "Date/Time" and "user.id" into words, and drops a
// unit in brackets.
func splitName(name string) columnName {
	if open := strings.IndexAny(name, "(["); open > 0 {
		name = name[:open]
	}
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return columnName{words: words, joined: strings.Join(words, "")}
}

// score says how well the name fits the field, or 0.
func (n columnName) score(f field) int {
	switch rank := rankIn(namings[f].whole, n.joined); {
	case rank >= 0 && len(n.joined) == 1:
		return scoreLetter
	case rank >= 0:
		return scoreWhole - rank
	case !n.hasAny(namings[f].words):
		return 0
	case n.hasAny(besideThePoint):
		return scoreBeside
	}
	return scoreWord
}

func (n columnName) hasAny(list string) bool {
	return slices.ContainsFunc(n.words, func(word string) bool { return rankIn(list, word) >= 0 })
}

// rankIn returns the place of a word in a list of words, or -1.
func rankIn(list, word string) int {
	if word == "" || !strings.Contains(list, word) {
		return -1
	}
	rank := 0
	for listed := range strings.SplitSeq(list, " ") {
		if listed == word {
			return rank
		}
		rank++
	}
	return -1
}

// pairOrder reads the order of a pair of coordinates from a name such as "latlng".
func (n columnName) pairOrder() pairOrder {
	lat := strings.Index(n.joined, "lat")
	lon := max(strings.Index(n.joined, "lon"), strings.Index(n.joined, "lng"))
	switch {
	case lat < 0 || lon < 0:
		return byBrackets
	case lat < lon:
		return latFirst
	}
	return lonFirst
}
