package main

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	keyPrefix     = "tskey-auth-"
	maxKeySeconds = 90 * 24 * 3600
)

type authKey struct {
	ID            string    `json:"id"`
	Description   string    `json:"description"`
	ExpirySeconds int       `json:"expirySeconds"`
	Created       time.Time `json:"created"`
	Expires       time.Time `json:"expires"`
	Capabilities  struct {
		Devices struct {
			Create struct {
				Reusable      bool     `json:"reusable"`
				Ephemeral     bool     `json:"ephemeral"`
				Preauthorized bool     `json:"preauthorized"`
				Tags          []string `json:"tags"`
			} `json:"create"`
		} `json:"devices"`
	} `json:"capabilities"`
	secret string
}

func (k *authKey) expired() bool { return time.Now().After(k.Expires) }

// redeem returns the key with this secret, and uses it up unless it is reusable.
func (t *tailnet) redeem(secret string) (*authKey, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(secret, keyPrefix), "-")
	k := t.keys[id]
	if k == nil || k.secret != secret || k.expired() {
		return nil, errors.New("invalid key: unknown, expired or already used")
	}
	if !k.Capabilities.Devices.Create.Reusable {
		delete(t.keys, id)
	}
	return k, nil
}

func (a *api) keyRoutes() {
	const scope = "auth_keys"
	a.route("POST /api/v2/tailnet/-/keys", scope, a.createKey)
	a.route("GET /api/v2/tailnet/-/keys", scope, func(*http.Request, *client) (int, any) {
		usable := []*authKey{}
		for _, k := range a.keys {
			if !k.expired() {
				usable = append(usable, k)
			}
		}
		slices.SortFunc(usable, func(a, b *authKey) int { return a.Created.Compare(b.Created) })
		return 200, object{"keys": usable}
	})
	a.route("DELETE /api/v2/tailnet/-/keys/{id}", scope, func(r *http.Request, _ *client) (int, any) {
		if a.keys[r.PathValue("id")] == nil {
			return problem(404, "no such key")
		}
		delete(a.keys, r.PathValue("id"))
		return 200, nil
	})
}

func (a *api) createKey(r *http.Request, caller *client) (int, any) {
	k := new(authKey)
	if err := json.NewDecoder(r.Body).Decode(k); err != nil {
		return problem(400, err.Error())
	}
	tags := k.Capabilities.Devices.Create.Tags
	if len(tags) == 0 && !caller.admin {
		return problem(400, "tailnet-owned auth key must have tags set")
	}
	if err := a.policy.checkTags(caller, tags); err != nil {
		return problem(400, err.Error())
	}
	if k.ExpirySeconds < 0 || k.ExpirySeconds > maxKeySeconds {
		return problem(400, "expirySeconds must be between 0 and 90 days")
	}
	k.ID, k.Created, k.ExpirySeconds = "k"+rand.Text(), time.Now(), cmp.Or(k.ExpirySeconds, maxKeySeconds)
	k.Expires = k.Created.Add(time.Duration(k.ExpirySeconds) * time.Second)
	k.secret = keyPrefix + k.ID + "-" + rand.Text()
	a.keys[k.ID] = k
	return 200, struct {
		*authKey
		Key string `json:"key"`
	}{k, k.secret}
}
