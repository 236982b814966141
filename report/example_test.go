package report_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/report"
	"github.com/throng/throng/simulate"
)

func Example() {
	ctx := context.Background()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 21, 800, 1
	city, err := simulate.City(ctx, options)
	if err != nil {
		log.Fatal(err)
	}
	data, err := throng.NewData(city.Posts, throng.ReadOptions{Zone: city.Zone})
	if err != nil {
		log.Fatal(err)
	}
	detect := throng.DefaultDetectOptions()
	detect.FalseAlarmDays = 3650
	result, err := throng.Detect(ctx, data, detect)
	if err != nil {
		log.Fatal(err)
	}
	var table strings.Builder
	if err := report.Detection(result, data, 20).Write(&table, report.Options{Format: report.FormatTable}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Split(table.String(), "\n")[0])
	// Output: 1 event in 17,130 posts: berlin, 6 Jan 2025 to 26 Jan 2025 (Europe/Berlin time)
}

func ExampleFull() {
	ctx := context.Background()
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 21, 800, 1
	city, err := simulate.City(ctx, options)
	if err != nil {
		log.Fatal(err)
	}
	data, err := throng.NewData(city.Posts, throng.ReadOptions{Zone: city.Zone})
	if err != nil {
		log.Fatal(err)
	}
	_, document, err := report.Full(ctx, data, throng.DefaultDetectOptions(), 0)
	if err != nil {
		log.Fatal(err)
	}
	var page strings.Builder // or a file
	if err := document.Write(&page, report.Options{Format: report.FormatHTML, Title: "Three weeks"}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.String()[:15])
	// Output: <!doctype html>
}
