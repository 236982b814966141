package throng_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/throng/throng"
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
