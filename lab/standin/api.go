package main

import (
	"bytes"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"strings"
)

// api serves Tailscale's REST API and the lab's admin API. The tailnet's lock
// guards its fields too.
type api struct {
	*tailnet
	mux        *http.ServeMux
	adminToken string
	clients    map[string]*client
	tokens     map[string]token
	faults     faults
	calls      map[string]int // by route pattern
}

type object = map[string]any

// A handler runs under the lock and returns a status and a JSON body.
type handler func(r *http.Request, caller *client) (int, any)

func newAPI(t *tailnet, mux *http.ServeMux, cfg config) *api {
	a := &api{
		tailnet: t, mux: mux, adminToken: cfg.AdminToken,
		clients: map[string]*client{}, tokens: map[string]token{}, calls: map[string]int{},
	}
	for _, c := range cfg.Clients {
		a.clients[c.ID] = c
	}
	return a
}

func (a *api) routes() {
	a.oauthRoutes()
	a.keyRoutes()
	a.deviceRoutes()
	a.serviceRoutes()
	a.adminRoutes()
	a.observe("/api/v2/", func(*http.Request) (int, any) { return problem(501, "not in the stand-in") })
}

// route adds a REST call that needs a token with the given scope.
func (a *api) route(pattern, scope string, h handler) {
	a.observe(pattern, func(r *http.Request) (int, any) {
		a.mu.Lock()
		defer a.mu.Unlock()
		caller := a.caller(r)
		if caller == nil {
			return problem(401, "API token invalid")
		}
		if !caller.may(scope, r.Method) {
			return problem(403, "calling actor does not have enough permissions to perform this function")
		}
		status, body := h(r, caller)
		return status, json.RawMessage(toJSON(body)) // encoded while the lock is held
	})
}

// observe counts and logs a REST call, and subjects it to the injected faults.
// The admin's calls are exempt, so that a test can look without being seen.
func (a *api) observe(pattern string, serve func(*http.Request) (int, any)) {
	a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		// Read first, so that a slow sender never holds the lock.
		content, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(content))
		if !a.fromAdmin(r) && a.disturb(w, r) {
			return
		}
		status, body := serve(r)
		log.Printf("api %s %s: %d", r.Method, r.URL.Path, status)
		reply(w, status, body)
	})
}

func (a *api) fromAdmin(r *http.Request) bool { return bearer(r) == a.adminToken }

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func problem(status int, message string) (int, any) { return status, object{"message": message} }

func toJSON(v any) []byte {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err) // only our own types get here
	}
	return b
}

func reply(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	w.Write(toJSON(v))
}
