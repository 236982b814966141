package columns

import (
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/coords"
)

// words is a list of lower-case words. One that ends in '*' stands for all that start with it.
type words []string

func list(text string) words { return strings.Fields(text) }

func (w words) has(word string) bool {
	return slices.ContainsFunc(w, func(listed string) bool {
		if last := len(listed) - 1; listed[last] == '*' {
			return strings.HasPrefix(word, listed[:last])
		}
		return listed == word
	})
}

// naming says what the column of a field tends to be called.
type naming struct {
	label  string
	option advice.Option // that names the column
	whole  words         // whole names without their separators, the likeliest first
	parts  words         // words that may be part of a longer name
	nests  bool          // it may lie inside any object of a record
}

var namings = [Fields]naming{
	Time: {
		label: "time", option: advice.Time,
		whole: list(`time timestamp datetime createdat createdtime createddate datetaken postedat eventtime utctime localtime
			date created ts dt zeit zeitpunkt zeitstempel datum fecha hora heure tijd uhrzeit day hour hr`),
		parts: list(`time timestamp datetime date dat at on dt tm dttm ts utc epoch datum fecha starttime stoptime endtime
			startdate enddate eventdate observed occurred`),
	},
	Month: {label: "month"}, Day: {label: "day"}, Clock: {label: "time of day"}, Minute: {label: "minute"}, Second: {label: "second"},
	HalfDay: {label: "AM or PM"},
	Lat:     {label: "lat", option: advice.Lat, whole: list("lat latitude breitengrad breite latitud breedtegraad y"), parts: list("lat latitude")},
	Lon: {
		label: "lon", option: advice.Lon, parts: list("lon longitude lng long"),
		whole: list("lon longitude lng long längengrad länge laengengrad longitud lengtegraad x"),
	},
	Point: {
		label: "point",
		whole: list(`geometrycoordinates geometry geom thegeom wkt point coordinates coords location position
			latlon latlng latlong lonlat lnglat geocoordinatescoordinates`),
		parts: list("geometry geom wkt point coordinates coords location geolocation position geo latlon latlng lonlat"),
	},
	Station:       {label: "station"},
	Box:           {label: "box", whole: list("bbox boundingbox placebbox placeboundingbox geogeobbox placeboundingboxcoordinates")},
	Coarse:        {label: "coarse", whole: list("coarse")},
	Undercounted:  {label: "undercounted", whole: list("undercounted")},
	Enclosure:     {label: "enclosing place", whole: list("placefullname place")},
	EnclosureKind: {label: "kind of place", whole: list("placetype")},
	ID: {
		label: "id", option: advice.ID,
		whole: list("idstr id postid tweetid statusid photoid mediaid checkinid uniquekey uuid guid featureid"),
	},
	User: {
		label: "user", option: advice.User, nests: true,
		whole: list(`user userid useridstr authorid author username screenname userscreenname authorusername authorname
			owner ownerid uid handle ownerusername userusername userlogin observerid recordedby`),
	},
	Text: {
		label: "text", option: advice.Text, nests: true,
		whole: list("fulltext text caption captiontext tweet tweettext rawcontent content message body"),
	},
	Tags:   {label: "tags", option: advice.Tags, nests: true, whole: list("tags hashtags tag hashtag keywords entitieshashtags captionhashtags")},
	Source: {label: "source", option: advice.Source, whole: list("source feed")},
	Venue: {
		label: "venue", option: advice.Venue,
		whole: list(`venue venuename station stationname startstationname fromstationname startstation originstation endstationname tostationname stopname
			poi poiname placename locationname sitename facility facilityname parkname landmark locality`),
	},
	Category: {
		label: "category",
		whole: list(`category complainttype offense offence offensetype offencetype offensedescription crimetype primarytype incidenttype
			incidentcategory calltype eventtype requesttype servicename problem nature kategorie categoria categorie type`),
	},
	Incident: {
		label: "incident",
		whole: list(`incidentnumber incidentnum incidentno incidentid incident casenumber caseid callnumber callid cadnumber
			reportnumber eventnumber collisionid crashid`),
	},
	Count: {
		label: "count", option: advice.Count,
		whole: list(`count counts cnt n freq frequency anzahl cases casecount posts postcount trips tripcount rides ridecount
			ridership pickups calls callcount incidents incidentcount eventcount total`),
	},
}

// What else a name may say of its column.
var (
	// aside marks a column as being about something other than the post's own time and place.
	aside = list(`user author owner profile home account updat* modif* edit* clos* due resol* upload* loaded ingest* retriev* birth
		zone offset duration retweeted quoted insert* added process* sync* scrap* crawl* fetch* export* import* interpreted identified`)
	// happening marks the time at which something took place, and recording that at which it was written down.
	happening = list("observ* occur* occ incident taken datetaken captured event eventtime eventdate crash collision accident sight* happen* offense offence call")
	recording = list("creat* report* rpt* receiv* submi* entered entry logged filed publish*")

	starts = list("start* pickup* pick origin from fr begin* depart* first pulocation*")
	ends   = list("end ended ending endtime enddate stoptime stopped dropoff* drop dest* to arriv* return* last finish* dolocation*")

	// eastings and northings name projected coordinates.
	eastings, northings = list("x easting* east xcoord* rechtswert"), list("y northing* north ycoord* hochwert")
)

// What document stores put around a record, and around each of its values.
var (
	wrappers  = list("_source doc document data fields properties attributes node item payload record value post tweet")
	typeTags  = list("$* S N stringValue integerValue doubleValue timestampValue geoPointValue _seconds seconds")
	otherSide = list("user author owner retweet* quote* reply* replies parent comment* mention* place location media")
)

// Scores of a name for a field.
const (
	scoreHappening = 300
	scoreWhole     = 200 // less its place in the list
	scoreNested    = 150 // the same
	scoreWord      = 100
	scoreRecording = 60
	scoreLetter    = 50 // "x" and "y" could be anything
	scoreAside     = 20
	scoreValues    = 10 // no name fits, but the values do
)

// name is a column's name in lower-case words.
type name struct {
	words  []string
	joined string
	// path has the name's parts between dots, of which the first few are outside the record proper.
	path    []string
	outside int
	inUTC   bool
}

// parseName parts "pickupLatitude", "Date/Time" and "user.id" into words, and drops a unit in brackets.
func parseName(text string) name {
	n := name{inUTC: slices.ContainsFunc(splitWords(text), utcWords.has)}
	if open := strings.IndexAny(text, "(["); open > 0 {
		text = text[:open]
	}
	n.path = strings.Split(text, ".")
	for len(n.path) > 1 && typeTags.has(n.path[len(n.path)-1]) {
		n.path = n.path[:len(n.path)-1]
	}
	for n.outside < len(n.path)-1 && wrappers.has(strings.ToLower(n.path[n.outside])) {
		n.outside++
	}
	n.words = splitWords(strings.Join(n.path, " "))
	n.joined = strings.Join(n.words, "")
	return n
}

var utcWords = list("utc gmt zulu")

func splitWords(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func (n name) hasAny(w words) bool { return slices.ContainsFunc(n.words, w.has) }

// score says how well the name fits the field, or 0.
func (n name) score(f Field) int {
	naming := &namings[f]
	for dropped, ending := 0, n.joined; dropped < len(n.path); dropped++ {
		switch rank := slices.Index(naming.whole, ending); {
		case rank >= 0 && len(ending) == 1 && f != Count:
			return scoreLetter
		case rank >= 0 && dropped <= n.outside:
			return scoreWhole - rank - dropped
		case rank >= 0 && naming.nests:
			return scoreNested - rank - dropped
		}
		if dropped+1 == len(n.path) {
			break
		}
		outer := splitWords(n.path[dropped])
		if dropped >= n.outside && slices.ContainsFunc(outer, otherSide.has) {
			break
		}
		ending = strings.TrimPrefix(ending, strings.Join(outer, ""))
	}
	switch {
	case !n.hasAny(naming.parts):
		return 0
	case n.hasAny(aside):
		return scoreAside
	}
	return scoreWord
}

// side is the end of a trip that a column is about.
type side int8

const (
	atStart side = 1
	atEnd   side = -1
)

func (n name) side() side {
	switch {
	case n.hasAny(starts):
		return atStart
	case n.hasAny(ends):
		return atEnd
	}
	return 0
}

// order reads the order of a pair of coordinates from a name such as "latlng".
func (n name) order() coords.Order {
	lat := strings.Index(n.joined, "lat")
	lon := max(strings.Index(n.joined, "lon"), strings.Index(n.joined, "lng"))
	switch {
	case lat < 0 || lon < 0:
		return coords.ByBrackets
	case lat < lon:
		return coords.LatFirst
	}
	return coords.LonFirst
}
