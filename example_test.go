package throng_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
	"github.com/throng/throng/event"
	"github.com/throng/throng/weather"
)

// month makes up a post every five minutes on one of ten corners of Lisbon, and one concert.
func month() *throng.Posts {
	var posts []throng.Post
	start := time.Date(2025, time.January, 6, 0, 0, 0, 0, time.UTC)
	for i := range 28 * 24 * 12 {
		posts = append(posts, throng.Post{Time: start.Add(time.Duration(i) * 5 * time.Minute), Lat: 38.71 + float64(i%10)/200, Lon: -9.14})
	}
	concert := time.Date(2025, time.January, 31, 20, 0, 0, 0, time.UTC)
	for i := range 90 {
		posts = append(posts, throng.Post{Time: concert.Add(time.Duration(i) * time.Minute), Lat: 38.768, Lon: -9.094, Text: "Here at last #Fado"})
	}
	return throng.NewPosts(posts)
}

// Read makes the same Data from files.
func ExampleDetect() {
	data, err := throng.NewData(month(), throng.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	result, err := throng.Detect(context.Background(), data, throng.DefaultDetectOptions())
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range result.Events {
		fmt.Printf("%s to %s: a %s of %d at %.3f, %.3f about %v\n",
			e.Start.Format("Mon 2 Jan 15:04"), e.End.Format("15:04"), e.Kind, e.Observed, e.Lat, e.Lon, e.Tags)
	}
	// Output: Fri 31 Jan 20:00 to 21:30: a surge of 90 at 38.768, -9.094 about [fado]
}

func ExampleDetector() {
	detector, err := throng.NewDetector("lisbon", time.UTC, throng.DefaultDetectOptions())
	if err != nil {
		log.Fatal(err)
	}
	detector.Add(month())
	news, err := detector.Advance(context.Background(), time.Date(2025, time.January, 31, 20, 30, 0, 0, time.UTC))
	if err != nil {
		log.Fatal(err)
	}
	for _, change := range news {
		fmt.Println(change.At.Format("15:04"), change.Stage, change.Event.Observed, change.Event.Tags)
	}
	// Output:
	// 20:15 opened 15 [fado]
	// 20:30 updated 30 [fado]
}

// lisbon is the month as data.
func lisbon() *throng.Data {
	data, err := throng.NewData(month(), throng.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	return data
}

// town is six weeks of a small simulated city, with one concert.
func town() *throng.Data {
	options := throng.DefaultSimulateOptions()
	options.PostsPerDay, options.Events = 800, 1
	city, err := throng.Simulate(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	data, err := throng.NewData(city.Posts, throng.ReadOptions{Zone: city.Zone})
	if err != nil {
		log.Fatal(err)
	}
	return data
}

func ExampleReadFrom() {
	export := strings.NewReader("Date/Time,Latitude,Longitude\n2025-01-06 10:00,38.71,-9.14\n2025-01-06 10:05,,\n")
	data, err := throng.ReadFrom(context.Background(), "export.csv", export, throng.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Regions[0].Zone, data.Input.Posts, data.Input.Skipped)
	// Output: Europe/Lisbon 1 map[no coordinates:1]
}

func ExampleInspect() {
	inspection, err := throng.Inspect(context.Background(), []string{"testdata/example.csv"}, throng.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(inspection.Regions[0].Name, inspection.Regions[0].Posts, inspection.Skipped[0].Reason, "on line", inspection.Skipped[0].Line)
	// Output: lisbon 2 no coordinates on line 3
}

func ExampleDetect_whatIsNew() {
	options := throng.DefaultDetectOptions()
	options.Selection = throng.Selection{Since: "7d", Kinds: []event.Kind{event.Surge}}
	for range 2 {
		result, err := throng.Detect(context.Background(), lisbon(), options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d %q\n", result.Events[0].Observed, result.Events[0].Status)
		options.Previous = result
	}
	// Output:
	// 90 ""
	// 90 "same"
}

func ExampleData_Members() {
	var export strings.Builder
	export.WriteString("time,lat,lon\n")
	for posts, i := month(), 0; i < posts.Len(); i++ {
		fmt.Fprintf(&export, "%d,%v,%v\n", posts.Time[i], posts.Point(i).Lat, posts.Point(i).Lon)
	}
	data, err := throng.ReadFrom(context.Background(), "export.csv", strings.NewReader(export.String()), throng.ReadOptions{Load: throng.LoadRows})
	if err != nil {
		log.Fatal(err)
	}
	result, err := throng.Detect(context.Background(), data, throng.DefaultDetectOptions())
	if err != nil {
		log.Fatal(err)
	}
	header, rows, err := data.Members(result.Events)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(header, len(slices.Collect(rows)))
	// Output: [event time lat lon] 90
}

func ExamplePlaces() {
	options := throng.DefaultPlacesOptions()
	options.Places = []throng.Place{{Name: "The Arena", Centre: throng.Point{Lat: 38.768, Lon: -9.094}, RadiusM: 100}}
	result, err := throng.Places(context.Background(), lisbon(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Places[0].Name, result.Places[0].Events, result.Places[0].Typical.Start)
	// Output: The Arena 1 20:00
}

// report.Brief puts these figures in words.
func ExampleBrief() {
	options := throng.DefaultDetectOptions()
	options.Selection = throng.Selection{Since: "7d", Until: throng.UntilEnd}
	result, err := throng.Brief(context.Background(), lisbon(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Totals[0].Observed, "after", result.TotalsBefore[0].Observed, "with", len(result.Events), "event")
	// Output: 2106 after 2016 with 1 event
}

func ExampleForecast() {
	result, err := throng.Forecast(context.Background(), lisbon(), throng.DefaultForecastOptions())
	if err != nil {
		log.Fatal(err)
	}
	hour := result.Forecasts[0].Steps[0]
	fmt.Printf("%s: about %.0f\n", hour.Start.Format("Mon 2 Jan 15:04"), hour.Expected)
	// Output: Mon 3 Feb 00:00: about 12
}

// Every fourth evening has a concert, and every fifth day has rain, which halves the posts.
func ExampleForecast_scheduleAndWeather() {
	options, arena := throng.DefaultForecastOptions(), throng.Point{Lat: 38.768, Lon: -9.094}
	var posts []throng.Post
	for day := range 63 {
		midnight := time.Date(2025, time.January, 6+day, 0, 0, 0, 0, time.UTC)
		observed, every := weather.Unknown(midnight, 24*time.Hour), 5*time.Minute
		observed.RainMM = 0
		if day%5 == 0 {
			observed.RainMM, every = 10, 10*time.Minute
		}
		options.Weather = append(options.Weather, observed)
		for i := range int(24 * time.Hour / every) {
			posts = append(posts, throng.Post{Time: midnight.Add(time.Duration(i) * every), Lat: 38.71 + float64(i%10)/200, Lon: -9.14})
		}
		if start := midnight.Add(20 * time.Hour); day%4 == 1 {
			options.Planned = append(options.Planned, throng.Known{Name: "Fado", Start: start, End: start.Add(time.Hour), Centre: &arena, RadiusM: 100})
			for i := range 40 {
				posts = append(posts, throng.Post{Time: start.Add(time.Duration(i) * time.Minute), Lat: arena.Lat, Lon: arena.Lon})
			}
		}
	}
	reading := throng.DefaultReadOptions()
	reading.To = "2025-03-03" // the last week has only its schedule and weather
	data, err := throng.NewData(throng.NewPosts(posts), reading)
	if err != nil {
		log.Fatal(err)
	}
	result, err := throng.Forecast(context.Background(), data, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, day := range result.Forecasts[0].Days[:5] {
		fmt.Printf("%s: about %.0f, with %.0f mm of rain and %.0f for a concert\n", day.Start.Format("Mon"), day.Expected, day.Weather.RainMM, day.Planned)
	}
	// Output:
	// Mon: about 282, with 0 mm of rain and 0 for a concert
	// Tue: about 327, with 0 mm of rain and 47 for a concert
	// Wed: about 291, with 0 mm of rain and 0 for a concert
	// Thu: about 282, with 0 mm of rain and 0 for a concert
	// Fri: about 153, with 10 mm of rain and 0 for a concert
}

func ExampleFold() {
	surprises, rest := throng.Fold([]throng.Event{
		{ID: "a", Place: "The Arena", Site: "a", Scope: event.Local, Novelty: event.Routine},
		{ID: "b", Place: "The Square", Site: "b", Scope: event.Local, Novelty: event.Surprise},
		{ID: "c", Place: "The Arena", Site: "a", Scope: event.Local, Novelty: event.Planned},
	})
	fmt.Println(surprises[0][0].Place, "is news, and", rest[0][0].Place, "had", len(rest[0]), "as expected")
	// Output: The Square is news, and The Arena had 2 as expected
}

// One of ten corners doubles its posts in twelve weeks.
func ExamplePlaces_trend() {
	const days = 84
	var posts []throng.Post
	for day := range days {
		for corner := range 10 {
			count := 40
			if corner == 0 {
				count += 40 * day / days
			}
			for i := range count {
				at := time.Date(2025, time.January, 6+day, 0, 24*60*i/count, 0, 0, time.UTC)
				posts = append(posts, throng.Post{Time: at, Lat: 38.71 + float64(corner)/200, Lon: -9.14})
			}
		}
	}
	data, err := throng.NewData(throng.NewPosts(posts), throng.DefaultReadOptions())
	if err != nil {
		log.Fatal(err)
	}
	options := throng.DefaultPlacesOptions()
	options.Places = []throng.Place{{Name: "The Market", Centre: throng.Point{Lat: 38.71, Lon: -9.14}, RadiusM: 100}}
	result, err := throng.Places(context.Background(), data, options)
	if err != nil {
		log.Fatal(err)
	}
	market := slices.IndexFunc(result.Places, func(place event.Site) bool { return place.Name == "The Market" })
	fmt.Println(result.Places[market].Trend)
	// Output: rising 100% (80 to 122%) in 12 weeks
}

func ExampleEntropy() {
	result, err := throng.Entropy(context.Background(), town(), throng.DefaultEntropyOptions())
	if err != nil {
		log.Fatal(err)
	}
	unscored := slices.IndexFunc(result.Entropy[0].Days, func(day throng.EntropyDay) bool { return day.Score != nil })
	fmt.Println("the first", unscored, "of", len(result.Days), "days fill the window")
	// Output: the first 28 of 42 days fill the window
}

func ExampleClusters() {
	result, err := throng.Clusters(context.Background(), town(), throng.DefaultClustersOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Events[0].Start.Format("2 Jan"), result.Events[0].Kind)
	// Output: 14 Feb surge
}

func ExampleTopics() {
	result, err := throng.Topics(context.Background(), town(), throng.DefaultTopicsOptions())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Networks[0].Topics[0].Label)
	// Output: #commute #metro #train
}

func ExampleMoran() {
	options := throng.DefaultMoranOptions()
	options.Topic = "concert"
	result, err := throng.Moran(context.Background(), town(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Events[0].Start.Format("2 Jan"), result.Events[0].Place)
	// Output: 14 Feb 0.9 km south of Heinersdorf
}
