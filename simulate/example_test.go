package simulate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/throng/throng/simulate"
)

func ExampleCity() {
	options := simulate.DefaultOptions()
	options.Days, options.PostsPerDay, options.Events = 14, 100, 1
	city, err := simulate.City(context.Background(), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(city.Known[0].Name, city.Known[0].Tags)
	// Output: concert 1 [concert livemusic encore]
}
