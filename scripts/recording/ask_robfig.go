// Reads cases as JSON lines, and prints the runs of Kubernetes' cron library for each, or null if it refuses.
package main

import (
	"encoding/json"
	"log"
	"os"
	"time"

	"github.com/robfig/cron"
)

type question struct {
	Schedule, Zone string
	After, Until   int64
	Most           int
}

func runs(asked question) []int64 {
	schedule, err := cron.ParseStandard(asked.Schedule)
	if err != nil {
		return nil
	}
	zone, err := time.LoadLocation(asked.Zone)
	if err != nil {
		log.Fatal(err)
	}
	found := []int64{}
	run := schedule.Next(time.Unix(asked.After*60, 0).In(zone))
	for ; !run.IsZero() && run.Unix() <= asked.Until*60 && len(found) < asked.Most; run = schedule.Next(run) {
		found = append(found, run.Unix())
	}
	return found
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for asked := (question{}); input.Decode(&asked) == nil; {
		if err := output.Encode(runs(asked)); err != nil {
			log.Fatal(err)
		}
	}
}
