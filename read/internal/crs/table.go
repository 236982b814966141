package crs

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"io"
	"strconv"
	"strings"
	"sync"
)

// packed has three kinds of lines, in degrees and metres, with any zeros at their ends left out.
// Shifts and systems belong to the datum above them.
//
//	datum ESRI_NAME A INVERSE_FLATTENING
//	shift WEST SOUTH WIDTH NORTH MOVE_X MOVE_Y MOVE_Z TURN_X TURN_Y TURN_Z GROWTH
//	CODE,CODE METHOD UNIT LON0 LAT0 SCALE EAST0 NORTH0 PARALLEL1 PARALLEL2 AZIMUTH SKEW
//
//go:embed systems.txt.gz
var packed []byte

type catalogue struct {
	systems map[string]system // by code
	datums  map[string]*datum // by name, in lower case
}

var known = sync.OnceValue(func() catalogue {
	unpacked, _ := gzip.NewReader(bytes.NewReader(packed)) // the tests read all of it
	text, _ := io.ReadAll(unpacked)
	c, current := catalogue{map[string]system{}, map[string]*datum{}}, new(datum)
	for line := range strings.Lines(string(text)) {
		switch words := strings.Fields(line); words[0] {
		case "datum":
			v := numbers(words[2:])
			current = &datum{ellipsoid: newEllipsoid(v[0], v[1])}
			if name := strings.ToLower(words[1]); c.datums[name] == nil {
				c.datums[name] = current
			}
		case "shift":
			v := numbers(words[1:])
			current.shifts = append(current.shifts, shift{v[0], v[1], v[2], v[3], [3]float64(v[4:7]), [3]float64(v[7:10]), v[10]})
		default:
			v := numbers(words[2:])
			for code := range strings.SplitSeq(words[0], ",") {
				c.systems[code] = system{current, words[1], parameters{
					v[0], v[1] * degree, v[2] * degree, v[3], v[4], v[5], v[6] * degree, v[7] * degree, v[8] * degree, v[9] * degree,
				}}
			}
		}
	}
	return c
})

func numbers(words []string) (values [11]float64) {
	for i, word := range words {
		values[i], _ = strconv.ParseFloat(word, 64)
	}
	return values
}
