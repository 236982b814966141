package evaluate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/throng/throng"
	"github.com/throng/throng/evaluate"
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
	scoring := evaluate.DefaultOptions()
	scoring.Known, scoring.Methods = city.Known, []string{evaluate.Detect}
	scored, err := evaluate.Run(ctx, data, scoring)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("found", scored.Methods[0].PlacesFound, "of", scored.Methods[0].Places)
	// Output: found 1 of 1
}
