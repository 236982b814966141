// Package advice says what is doubtful about some input, and which options would settle it.
// It leaves the spelling of an option to the caller, so that a command can name its flag.
package advice

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option names one of the options of a reading, as a Go program writes it.
type Option string

// The options that advice may point to.
const (
	Time          Option = "Columns.Time"
	Lat           Option = "Columns.Lat"
	Lon           Option = "Columns.Lon"
	User          Option = "Columns.User"
	Text          Option = "Columns.Text"
	Tags          Option = "Columns.Tags"
	ID            Option = "Columns.ID"
	Source        Option = "Columns.Source"
	Venue         Option = "Columns.Venue"
	Count         Option = "Columns.Count"
	Where         Option = "Where"
	TimeFormat    Option = "TimeFormat"
	IgnoreOffsets Option = "IgnoreOffsets"
	Encoding      Option = "Encoding"
	CRS           Option = "CRS"
	Stations      Option = "Stations"
	StationKey    Option = "StationKey"
	Zone          Option = "Zone"
	InputZone     Option = "InputZone"
	Area          Option = "Area"
	From          Option = "From"
	To            Option = "To"
)

// Setting is an option with a value. The value is empty if only the user can know it.
type Setting struct {
	Option Option
	Value  string
}

// Is returns the setting of the option to a value.
func (o Option) Is(value string) Setting { return Setting{o, value} }

// Speller writes a setting as its user would: as a flag, a query parameter or a field.
// It returns "" for one that its user cannot make.
type Speller func(Setting) string

// AsField is the Speller for Go programs.
func AsField(s Setting) string {
	if s.Value == "" {
		return string(s.Option)
	}
	return fmt.Sprintf("%s=%q", s.Option, s.Value)
}

// Note is something that the user should know about the input, and what to do about it.
type Note struct {
	File string // empty if it is about all the input
	Line int    // from 1, or 0 if it is about the whole file
	// Cause says what was found.
	Cause string
	// Remedy is the words that lead up to the Settings, such as "choose one, as in".
	Remedy   string
	Settings []Setting
	// Or, if not nil, has a less likely remedy.
	Or *Note
}

// Notef returns a note with only a cause.
func Notef(format string, args ...any) Note { return Note{Cause: fmt.Sprintf(format, args...)} }

// With returns the note with a remedy.
func (n Note) With(remedy string, settings ...Setting) Note {
	n.Remedy, n.Settings = remedy, settings
	return n
}

// Phrase returns the note as a sentence. A nil speller is [AsField].
func (n Note) Phrase(spell Speller) string {
	if spell == nil {
		spell = AsField
	}
	where := n.File
	if n.Line > 0 {
		where = strings.TrimPrefix(fmt.Sprintf("%s, line %d", n.File, n.Line), ", ")
	}
	text := strings.TrimPrefix(where+": "+n.Cause, ": ")
	for way := &n; way != nil; way = way.Or {
		remedy := []string{way.Remedy}
		for _, setting := range way.Settings {
			remedy = append(remedy, spell(setting))
		}
		if !slices.Contains(remedy, "") {
			text += "; " + strings.Join(remedy, " ")
		}
	}
	return text
}

// Questions is the error for input that cannot be read until options settle it. Each note's
// settings are its likeliest answer.
type Questions []Note

// Phrase returns the questions, one to a line.
func (q Questions) Phrase(spell Speller) string {
	if len(q) == 1 {
		return q[0].Phrase(spell)
	}
	subject := q[0].File
	if subject == "" || slices.ContainsFunc(q, func(n Note) bool { return n.File != subject }) {
		subject = "the input"
	}
	lines := []string{fmt.Sprintf("%s leaves %d questions open:", subject, len(q))}
	for _, note := range q {
		if note.File == subject {
			note.File = ""
		}
		lines = append(lines, "  - "+note.Phrase(spell))
	}
	return strings.Join(lines, "\n")
}

func (q Questions) Error() string { return q.Phrase(AsField) }

// Answers returns the likeliest answers to all the questions, with each option once.
func (q Questions) Answers() (settings []Setting) {
	for _, note := range q {
		for _, setting := range note.Settings {
			if !slices.ContainsFunc(settings, func(s Setting) bool { return s.Option == setting.Option }) {
				settings = append(settings, setting)
			}
		}
	}
	return settings
}

// OptionError is a mistake in the value of an option.
type OptionError struct {
	Option Option
	Err    error
}

func (e *OptionError) Error() string { return fmt.Sprintf("%s: %v", e.Option, e.Err) }
func (e *OptionError) Unwrap() error { return e.Err }

// Phrase returns the text of an error, with the options that it points to spelled for the user.
func Phrase(err error, spell Speller) string {
	var questions Questions
	var mistake *OptionError
	switch {
	case errors.As(err, &questions):
		return strings.Replace(err.Error(), questions.Error(), questions.Phrase(spell), 1)
	case errors.As(err, &mistake):
		name, _, _ := strings.Cut(strings.TrimSuffix(spell(mistake.Option.Is("")), "="), " ")
		return strings.Replace(err.Error(), string(mistake.Option), name, 1)
	}
	return err.Error()
}
