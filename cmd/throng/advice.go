package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/read/advice"
)

// flagFor has the flag for each option of reading, with a word for its value.
var flagFor = map[advice.Option]struct{ name, placeholder string }{
	advice.Time: {"time", "COLUMN"}, advice.Lat: {"lat", "COLUMN"}, advice.Lon: {"lon", "COLUMN"},
	advice.User: {"user", "COLUMN"}, advice.Text: {"text", "COLUMN"}, advice.Tags: {"tags", "COLUMN"},
	advice.Venue: {"venue", "COLUMN"},
	advice.ID:    {"id", "COLUMN"}, advice.Source: {"source", "COLUMN"}, advice.Count: {"count", "COLUMN"},
	advice.Where: {"where", "COLUMN=VALUE"}, advice.TimeFormat: {"time-format", "FORMAT"}, advice.IgnoreOffsets: {"ignore-offsets", ""},
	advice.Encoding: {"encoding", "CHARSET"}, advice.CRS: {"crs", "EPSG:CODE"}, advice.Area: {"area", "AREA"},
	advice.Stations: {"stations", "FILE"}, advice.StationKey: {"station-key", "COLUMN"},
	advice.Zone: {"tz", "ZONE"}, advice.InputZone: {"input-tz", "ZONE"}, advice.From: {"from", "TIME"}, advice.To: {"to", "TIME"},
}

// asFlag is the advice.Speller of the command line.
func asFlag(s advice.Setting) string {
	switch flag := flagFor[s.Option]; {
	case flag.placeholder == "":
		return "--" + flag.name
	case s.Value == "":
		return "--" + flag.name + " " + flag.placeholder
	default:
		return "--" + flag.name + " " + shellWord(s.Value)
	}
}

// explain returns an error's text in terms of flags. If all its questions have a likely answer,
// it adds the command line that gives them.
func explain(err error, args []string) string {
	text := advice.Phrase(err, asFlag)
	var questions advice.Questions
	if !errors.As(err, &questions) || slices.ContainsFunc(questions, func(q advice.Note) bool {
		return len(q.Settings) == 0 || slices.ContainsFunc(q.Settings, func(s advice.Setting) bool { return s.Value == "" })
	}) {
		return text
	}
	words := []string{"throng"}
	for _, arg := range args {
		words = append(words, shellWord(arg))
	}
	for _, setting := range questions.Answers() {
		words = append(words, asFlag(setting))
	}
	return text + "\nIf that is right, run:\n  " + strings.Join(words, " ")
}

var plainWord = regexp.MustCompile(`^[\pL\pN_@%+=:,./-]+$`)

// shellWord quotes a word for a POSIX shell, and keeps a column's name from steering the terminal.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, word)
	return "'" + strings.ReplaceAll(printable, "'", `'\''`) + "'"
}
