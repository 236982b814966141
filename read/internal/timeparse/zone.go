package timeparse

import (
	"bytes"
	"regexp"
	"time"

	"github.com/throng/throng/internal/locale/clock"
	"github.com/throng/throng/post"
	"github.com/throng/throng/read/internal/scalar"
)

// zoneHours knows the short names that nearly always mean one offset.
func zoneHours(word string) (int, bool) {
	switch word {
	case "z", "utc", "gmt":
		return 0, true
	case "cet":
		return 1, true
	case "cest":
		return 2, true
	case "edt":
		return -4, true
	case "est":
		return -5, true
	case "mdt":
		return -6, true
	case "mst", "pdt":
		return -7, true
	}
	return 0, false
}

// parseOffset reads +05:30, -0400, -04 or -4, and returns the seconds and the bytes used, or 0.
func parseOffset(text []byte) (seconds, size int) {
	if len(text) < 2 || text[0] != '+' && text[0] != '-' {
		return 0, 0
	}
	hours, digits := leadingNumber(text[1:], 2)
	minutes, size := 0, 1+digits
	if rest := bytes.TrimPrefix(text[size:], []byte(":")); twoDigits(rest) >= 0 {
		minutes, size = twoDigits(rest), len(text)-len(rest)+2
	}
	if digits == 0 || hours > 14 || minutes > 59 {
		return 0, 0
	}
	seconds = hours*3600 + minutes*60
	if text[0] == '-' {
		seconds = -seconds
	}
	return seconds, size
}

// zoneInWords matches "Pacific Standard Time", "ET" and "MESZ". Other words after a time may mean the afternoon.
var zoneInWords = regexp.MustCompile(`^([A-Z][A-Za-z. ]+ Time|[A-Z]T|[A-Z]{3,5})$`)

// cutZone parts a time from the name of a zone after it. The zone is nil unless the name is one such as Europe/Paris.
func (p *Parser) cutZone(cell []byte) (text []byte, zone *clock.Clock, found bool) {
	const mostZones = 1000
	at := len(cell)
	for at > 0 && !scalar.IsDigit(cell[at-1]) {
		at--
	}
	name := bytes.Trim(cell[at:], " []")
	if len(name) > 3 && (bytes.EqualFold(name[:3], []byte("AM ")) || bytes.EqualFold(name[:3], []byte("PM "))) {
		name = name[3:]
	}
	text = cell[:bytes.LastIndex(cell, name)]
	name = bytes.Trim(name, "[]()")
	zone, known := p.zones[string(name)]
	if known || len(p.zones) == mostZones {
		return bytes.TrimRight(text, " ["), zone, known
	}
	if !zoneInWords.Match(name) {
		if !bytes.ContainsRune(name, '/') {
			return nil, nil, false
		}
		location, err := time.LoadLocation(string(name))
		if err != nil {
			return nil, nil, false
		}
		zone = clock.New(location)
	}
	if p.zones == nil {
		p.zones = map[string]*clock.Clock{}
	}
	p.zones[string(name)] = zone
	return bytes.TrimRight(text, " ["), zone, true
}

// inZone takes a clock reading as that of a zone, which is nil if its name was no sure one.
func (p *Parser) inZone(s Stamp, zone *clock.Clock) Stamp {
	switch {
	case s.Flags != post.WallClock:
	case zone == nil:
		p.Seen.unknownZone = true
	default:
		unix := instant(s.Unix, zone)
		s.Swap = int32(instant(s.Unix+int64(s.Swap), zone) - unix)
		s.Unix, s.offset, s.Flags = unix, int32(s.Unix-unix), 0
	}
	return s
}

// instant shares the readings of the hour that repeats between its two turns.
func instant(wall int64, zone *clock.Clock) int64 {
	first, second := zone.Instants(wall)
	if (wall+wall/60)%2 == 0 {
		return first
	}
	return second
}
