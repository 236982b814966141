package weatherfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/throng/throng/internal/known/sheet"
	"github.com/throng/throng/weather"
)

type quantity int

const (
	rain quantity = iota
	snow
	meanTemp
	lowTemp
	highTemp
	quantities
)

// titles has the names of each quantity's column, without unit, case or punctuation, the best first.
var titles = [quantities]string{
	rain: "precipitation precipitationsum totalprecipitation totalprecip precip prcp hourlyprecipitation precipamount rain rainsum rainfall totalrain rainfallamount",
	snow: "snowfall snowfallsum totalsnow snow",
	meanTemp: "temp temperature temperature2m temperature2mmean tavg tmean meantemp meantemperature tempmean avgtemp tempavg " +
		"airtemperature hourlydrybulbtemperature",
	lowTemp:  "tmin temperature2mmin mintemp tempmin mintemperature",
	highTemp: "tmax temperature2mmax maxtemp tempmax maxtemperature",
}

// unit turns a number into millimetres or degrees Celsius. The zero value is none.
type unit struct{ scale, zero float64 }

var (
	millimetres, centimetres, inches = unit{scale: 1}, unit{scale: 10}, unit{scale: 25.4}
	celsius, fahrenheit              = unit{scale: 1}, unit{scale: 5.0 / 9, zero: 32}
	tenths                           = unit{scale: 0.1}

	lengthUnits = map[string]unit{
		"mm": millimetres, "millimetres": millimetres, "millimeters": millimetres, "cm": centimetres,
		"in": inches, "inch": inches, "inches": inches, "tenths": tenths,
	}
	heatUnits = map[string]unit{
		"c": celsius, "degc": celsius, "celsius": celsius, "f": fahrenheit, "degf": fahrenheit, "fahrenheit": fahrenheit,
		"k": {scale: 1, zero: 273.15}, "tenths": tenths,
	}
)

func titleWords(title string) []string {
	return strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// measure is the column of a quantity, or has the column -1.
type measure struct {
	column int
	title  string
	unit
}

// find returns the best column for a quantity, with the unit that its title ends in, if any.
func (t *table) find(q quantity) measure {
	units := lengthUnits
	if q >= meanTemp {
		units = heatUnits
	}
	names := strings.Fields(titles[q])
	best, bestRank := measure{column: -1}, math.MaxInt
	for column, title := range t.header {
		words, m := titleWords(title), measure{column: column, title: title}
		if len(words) > 1 && units[words[len(words)-1]] != (unit{}) {
			m.unit, words = units[words[len(words)-1]], words[:len(words)-1]
		}
		rank := slices.Index(names, strings.Join(words, ""))
		if rank >= 0 && m.unit == (unit{}) { // one that says its unit is better
			rank += len(names)
		}
		if rank >= 0 && rank < bestRank {
			best, bestRank = m, rank
		}
	}
	return best
}

type measures [quantities]measure

func (t *table) measures() (all measures, err error) {
	var questions []string
	for q := range quantities {
		m := t.find(q)
		m.unit = cmp.Or(m.unit, t.units[q])
		if q > meanTemp && all[meanTemp].column >= 0 && m.unit == (unit{}) {
			m.column = -1 // it can be done without
		}
		if m.column >= 0 && m.unit == (unit{}) {
			examples := [quantities]string{rain: "%[1]s_mm, %[1]s_in or, for tenths of a mm, %[1]s_tenths", snow: "%[1]s_cm, %[1]s_mm or %[1]s_in"}
			questions = append(questions, fmt.Sprintf("%[1]q to "+cmp.Or(examples[q], "%[1]s_c, %[1]s_f or, for tenths of °C, %[1]s_tenths"), m.title))
		}
		all[q] = m
	}
	switch {
	case all[rain].column < 0:
		return all, fmt.Errorf("there is no column of rain, such as rain_mm or rain_in, among %.300q", strings.Join(t.header, ", "))
	case len(questions) > 0:
		return all, errors.New("the file does not say its units; rename " + strings.Join(questions, "; "))
	}
	return all, nil
}

var missingMarks = []string{"", "na", "nan", "n/a", "null", "none", "m", "-", "--", "*", `\n`}

// value is NaN for what is missing.
func (m measure) value(row sheet.Line) (float64, error) {
	text := strings.ToLower(row.Cell(m.column))
	if slices.Contains(missingMarks, text) {
		return math.NaN(), nil
	} else if text == "t" || text == "trace" {
		return 0, nil
	}
	x, err := sheet.Number(text)
	switch {
	case err != nil || math.IsInf(x, 0):
		return 0, fmt.Errorf("%.40q in the column %q is not a number", row.Cell(m.column), m.title)
	case x == -9999 || x == -999 || x == -999.9 || x == -99.9 || x == 9999.9:
		return math.NaN(), nil
	}
	return (x - m.zero) * m.scale, nil
}

func (all measures) fill(o *weather.Observation, row sheet.Line) (err error) {
	var values [quantities]float64
	for q, m := range all {
		values[q], err = m.value(row)
		if err != nil {
			return err
		}
	}
	if math.IsNaN(values[meanTemp]) {
		values[meanTemp] = (values[lowTemp] + values[highTemp]) / 2
	}
	round := func(x float64) float64 { return math.Round(1000*x) / 1000 }
	o.RainMM, o.TempC, o.SnowCM = round(values[rain]), round(values[meanTemp]), round(values[snow]/centimetres.scale)
	if err := o.Check(); err != nil {
		return fmt.Errorf("%w; if that is another unit, end the column's name with it, as in temp_f, rain_in or rain_tenths", err)
	}
	return nil
}
