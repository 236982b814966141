package columns

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/read/advice"
	"github.com/throng/throng/read/internal/scalar"
	"github.com/throng/throng/read/internal/stations"
)

// pairing says how well the first values of a column, or the header, fit a key of a list of stations.
type pairing struct {
	column int
	key    *stations.Key
	found  []stations.Match // for each value
	// tried counts the values that are not missing, rows those that lead to one place, and distinct those places.
	tried, rows, distinct int
	inWords               bool // most values match, and are not just numbers
	// columnFit and keyFit say what the two names add.
	columnFit, keyFit fit
}

// fit is what a name says for a pairing. Small numbers match by chance, so they need it.
type fit int

const (
	noFit       fit = iota
	bothIDs         // the column and the key are both called "id"
	stationName     // such as "zone" for a column, or "code" for a key
	sameName        // one of the two names holds the other
)

var (
	keyWords = list("id code number no nr name")
	// rowNumbers are what programs number the rows of a list with.
	rowNumbers = list("feature object index unnamed")
)

func pair(values [][]byte, key *stations.Key) pairing {
	p := pairing{key: key, found: make([]stations.Match, len(values))}
	seen, words := map[*stations.Station]bool{}, 0
	for i, value := range values {
		p.found[i] = key.Find(value)
		p.tried += scoreIf(!scalar.IsMissing(value), 1)
		words += scoreIf(p.found[i].Station != nil && bytes.ContainsFunc(value, unicode.IsLetter), 1)
		if p.found[i].Sole() {
			p.rows, seen[p.found[i].Station] = p.rows+1, true
		}
	}
	p.distinct, p.inWords = len(seen), 2*words > p.tried
	if n := parseName(key.Name); (n.hasAny(keyWords) || stations.Hints(key.Name)) && !n.hasAny(rowNumbers) {
		p.keyFit = stationName
	}
	return p
}

// compareNames sets what the names of the column and the key say.
func (p *pairing) compareNames(column string) {
	a, b := parseName(column).joined, parseName(p.key.Name).joined
	switch {
	case min(len(a), len(b)) > len("id") && (strings.Contains(a, b) || strings.Contains(b, a)):
		p.columnFit, p.keyFit = sameName, sameName
	case stations.Hints(a):
		p.columnFit = stationName
	case a == "id" && b == "id":
		p.columnFit = bothIDs
	}
}

// evidence ranks the columns that match: words are as good as a fitting name.
func (p pairing) evidence() fit {
	if p.inWords && p.rows > 0 {
		return stationName
	}
	return min(p.columnFit, stationName)
}

// plausible asks the more of a pairing, the less its list is trusted.
func (p pairing) plausible(column string) bool {
	trust := p.key.Trust
	switch {
	case p.rows == 0: // the first rows may be all of a station that the list lacks, or has twice
		return trust > stations.Nearby && stations.Hints(column) && (p.keyFit == sameName || p.inWords)
	case trust == stations.Nearby:
		return p.inWords || p.columnFit == sameName
	}
	return p.evidence() > noFit || trust == stations.Given && 2*p.rows > p.tried
}

// agrees reports whether two columns name the same stations in nearly all rows, as an id and a name do.
func (p pairing) agrees(other pairing) bool {
	differing := 0
	for i, mine := range p.found {
		differing += scoreIf(mine.Sole() && other.found[i].Sole() && mine.Station.Apart(other.found[i].Station), 1)
	}
	return 10*differing <= min(p.rows, other.rows)
}

// matchHeader returns the keys that the names of columns match, the likeliest first.
func (f *finder) matchHeader(keys []*stations.Key) (pairings []pairing) {
	if f.sample.Headerless {
		return nil
	}
	names := make([][]byte, len(f.names))
	for column, name := range f.sample.Names {
		names[column] = []byte(name)
	}
	for _, key := range keys {
		if p := pair(names, key); p.rows > 0 {
			pairings = append(pairings, p)
		}
	}
	return rankKeys(pairings)
}

// matchColumns returns the keys of each column that may name stations, the likeliest first.
func (f *finder) matchColumns(keys []*stations.Key) (columns [][]pairing) {
	chosen := f.lookUp(f.choices.Named[Venue])
	if f.choices.Named[Venue] == "" {
		chosen = Absent
	}
	for column, name := range f.sample.Names {
		isStation := slices.ContainsFunc(keys, func(key *stations.Key) bool { return key.Find([]byte(name)).Sole() })
		isOther := slices.Contains(f.Column[:], column) || f.names[column].score(Count) > 0 || name == f.choices.Named[Count] || isStation || f.sample.Headerless
		if column != chosen && (chosen != Absent || isOther) {
			continue
		}
		var pairings []pairing
		for _, key := range keys {
			p := pair(f.sample.Values(column), key)
			p.column = column
			p.compareNames(name)
			if p.plausible(name) || column == chosen && (p.rows > 0 || key.Trust == stations.Given) {
				pairings = append(pairings, p)
			}
		}
		if len(pairings) > 0 {
			columns = append(columns, rankKeys(pairings))
		}
	}
	slices.SortStableFunc(columns, func(a, b []pairing) int {
		// Of an id and a name that match alike, the name is left over: it cannot pass for a count.
		return cmp.Or(min(b[0].rows, 1)-min(a[0].rows, 1), int(b[0].evidence()-a[0].evidence()), b[0].rows-a[0].rows, scoreIf(a[0].inWords, 1)-scoreIf(b[0].inWords, 1))
	})
	return columns
}

// rankKeys keeps the keys that match half as many stations as any, and puts the best named first.
func rankKeys(pairings []pairing) []pairing {
	most := 0
	for _, p := range pairings {
		most = max(most, p.distinct)
	}
	pairings = slices.DeleteFunc(pairings, func(p pairing) bool { return 2*p.distinct < most })
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Or(int(b.keyFit-a.keyFit), b.distinct-a.distinct) })
	return pairings
}

// settleKey returns the first of some ranked keys, and asks if one that is as likely gives other places.
func (f *finder) settleKey(pairings []pairing) pairing {
	best := pairings[0]
	for _, p := range pairings[1:] {
		asLikely := p.keyFit == best.keyFit && 10*p.distinct >= 9*best.distinct || best.keyFit < sameName && p.distinct > best.distinct
		if !asLikely || !best.key.Contradicts(p.key) {
			continue
		}
		if p.key.List == best.key.List {
			f.ask(advice.Notef("the stations could be those under %s or under %s in %s", scalar.Quote(best.key.Name), scalar.Quote(p.key.Name), p.key.File).
				With("choose one, as in", advice.StationKey.Is(best.key.Name)))
		} else {
			f.ask(advice.Notef("%s and %s put the stations at different places", best.key.File, p.key.File).With("choose one with", advice.Stations.Is("")))
		}
		break
	}
	return best
}
