package main

import (
	"encoding/json"
	"log"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// faults is what a test has asked to go wrong in the REST API.
type faults struct {
	DelayMs int
	Errors  []injectedError
}

type injectedError struct {
	Match      string // part of "METHOD /path"; empty for every call
	Status     int
	Times      *int // how many more calls fail; all of them if absent
	RetryAfter int  // seconds
}

// disturb counts and delays a call. It reports whether it answered with an error.
func (a *api) disturb(w http.ResponseWriter, r *http.Request) bool {
	call := r.Method + " " + r.URL.Path
	a.mu.Lock()
	a.calls[r.Pattern]++
	delay, failure := a.faults.DelayMs, a.faults.take(call)
	a.mu.Unlock()

	time.Sleep(time.Duration(delay) * time.Millisecond)
	if failure == nil {
		return false
	}
	if failure.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
	}
	log.Printf("api %s: %d, injected", call, failure.Status)
	reply(w, failure.Status, object{"message": "injected error"})
	return true
}

func (f faults) take(call string) *injectedError {
	for _, e := range f.Errors {
		if !strings.Contains(call, e.Match) {
			continue
		}
		if e.Times == nil {
			return &e
		}
		if *e.Times > 0 {
			*e.Times--
			return &e
		}
	}
	return nil
}

func (a *api) adminRoutes() {
	a.adminRoute("PUT /admin/faults", func(r *http.Request) (int, any) {
		var f faults
		if err := decodeStrictly(r, &f); err != nil {
			return problem(400, err.Error())
		}
		for _, e := range f.Errors {
			if e.Status < 400 || e.Status > 599 {
				return problem(400, "each error needs a status from 400 to 599")
			}
		}
		a.faults = f
		return 200, nil
	})
	a.adminRoute("GET /admin/calls", func(*http.Request) (int, any) { return 200, maps.Clone(a.calls) })
	a.adminRoute("DELETE /admin/calls", func(*http.Request) (int, any) {
		clear(a.calls)
		return 200, nil
	})
	a.adminRoute("DELETE /admin/tokens", func(*http.Request) (int, any) {
		clear(a.tokens)
		return 200, nil
	})
	a.adminRoute("PUT /admin/clients/{id}", func(r *http.Request) (int, any) {
		c := new(client)
		if err := decodeStrictly(r, c); err != nil {
			return problem(400, err.Error())
		}
		c.ID = r.PathValue("id")
		a.clients[c.ID] = c
		return 200, nil
	})
}

func (a *api) adminRoute(pattern string, h func(*http.Request) (int, any)) {
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		status, body := problem(401, "this needs the admin token")
		if a.fromAdmin(r) {
			a.mu.Lock()
			status, body = h(r)
			a.mu.Unlock()
		}
		reply(w, status, body)
	})
}

// decodeStrictly refuses unknown fields: a misspelt fault would make a test pass.
func decodeStrictly(r *http.Request, v any) error {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	return decoder.Decode(v)
}
