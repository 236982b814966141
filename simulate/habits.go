package simulate

import (
	"math"
	"strings"
	"time"
)

const hoursPerWeek = 7 * 24

// peak is a busy time of day: a bell around an hour, which may run past midnight.
type peak struct{ hour, width, height float64 }

// trade is a kind of venue: when it is busy, and what is said there. Each is a topic.
type trade struct {
	share            float64 // of the venues
	spreadM          float64
	weekday, weekend []peak
	tags, words      []string // the commonest first
}

func trades() []trade {
	f := strings.Fields
	return []trade{
		{
			0.08, 50,
			[]peak{{8, 1.2, 3}, {17.5, 1.5, 3}, {13, 4, 1}},
			[]peak{{14, 4.5, 1.2}},
			f("commute metro train rushhour platform transit tram delay"), f("waiting ride late ticket seat line stop crowded"),
		},
		{
			0.12, 40,
			[]peak{{10, 1.5, 1.4}, {15, 2, 1.4}},
			[]peak{{13, 3, 0.15}},
			f("work office meeting startup deadline coworking desk teamwork"), f("project slides colleagues launch busy email plan client"),
		},
		{
			0.2, 25,
			[]peak{{12.5, 1.1, 1.4}, {19.5, 1.5, 1.6}},
			[]peak{{12, 2, 1.6}, {20, 1.7, 2}},
			f("food lunch dinner coffee brunch pizza vegan dessert"), f("tasty hungry menu table fresh spicy plate chef"),
		},
		{
			0.1, 30,
			[]peak{{22, 1.7, 0.9}},
			[]peak{{23, 2, 3}},
			f("nightlife cocktails party dj beer dancing club karaoke"), f("drinks loud midnight friends cheers floor round bar"),
		},
		{
			0.08, 160,
			[]peak{{16, 3, 0.7}},
			[]peak{{14, 3, 2.2}},
			f("park nature sunset picnic dogs trees lake flowers"), f("walk green sunny bench birds grass quiet air"),
		},
		{
			0.07, 45,
			[]peak{{14, 2.5, 0.9}},
			[]peak{{14, 2.5, 2}},
			f("art museum architecture history gallery sculpture design painting"), f("exhibit beautiful old tour hall masterpiece guide modern"),
		},
		{
			0.1, 60,
			[]peak{{17, 2.5, 0.9}},
			[]peak{{14.5, 2.5, 1.7}},
			f("shopping fashion style vintage sale shoes books outfit"), f("bought new bargain window bag gift size shop"),
		},
		{
			0.05, 25,
			[]peak{{7, 1, 1}, {18.5, 1.3, 1.4}},
			[]peak{{11, 2, 1}},
			f("fitness gym workout yoga running training swim cycling"), f("sweat strong tired coach weights stretch pace laps"),
		},
		{
			0.2, 600,
			[]peak{{7.5, 1.2, 0.7}, {20.5, 2.3, 1.5}},
			[]peak{{11, 2.5, 1.1}, {19.5, 3, 1.3}},
			f("home family cat cooking balcony movienight garden baking"), f("cosy sofa kitchen lazy neighbours tea kids evening"),
		},
	}
}

// week returns how busy a venue of the trade is in each hour from Sunday 00:00,
// if it keeps its hours later by shift.
func (t trade) week(shift float64) (rates [hoursPerWeek]float64) {
	const night = 0.04
	for hour := range rates {
		rates[hour] = night
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		peaks := t.weekday
		if day == time.Saturday || day == time.Sunday {
			peaks = t.weekend
		}
		for _, p := range peaks {
			for hour := -12; hour < 36; hour++ {
				z := (float64(hour) + 0.5 - p.hour - shift) / p.width
				rates[(int(day)*24+hour+hoursPerWeek)%hoursPerWeek] += p.height * math.Exp(-z*z/2)
			}
		}
	}
	return rates
}
