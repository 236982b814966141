package api

// Clock says what moves a region's watermark.
type Clock string

// The clocks of a region.
const (
	WallClock   Clock = "wall"
	ManualClock Clock = "manual"
)

// Settings are what an operator chooses for a region.
type Settings struct {
	TZ            string `json:"tz" example:"America/New_York" doc:"Needed to make a region, and fixed from then on"`
	Clock         Clock  `json:"clock" enum:"wall,manual"`
	Lateness      string `json:"lateness" example:"5m" doc:"How far the wall clock's watermark stays behind"`
	RetentionDays int    `json:"retention_days" doc:"How long posts are kept, from when they were stored"`
}
