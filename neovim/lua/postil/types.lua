---@meta
-- The parts of the server's results that the plugin reads.

---@class postil.Location
---@field state "fresh"|"changed"|"detached"|"unknown"
---@field path string From the repository's root.
---@field line? integer
---@field lastLine? integer
---@field symbol? string

---The rows of `check` become cards too, with only the fields that are not optional.
---@class postil.Card
---@field id string
---@field name string
---@field excerpt string
---@field rev? string
---@field content? string
---@field type? string
---@field scope? "global"|"project"
---@field source? string
---@field pinned? boolean
---@field updated? string
---@field retired? string
---@field anchors postil.Location[]
---@field file? string Set when a query's result is a passage of a topic file.
---@field line? integer

---@class postil.WriteResult
---@field status string
---@field id? string
---@field name? string
---@field rev? string
---@field warnings { message: string, durableWriteCommitted?: boolean }[]
---@field candidates { id: string, rev: string, excerpt: string }[]

---@class postil.ReviewItem
---@field id string
---@field kind string
---@field reason string
---@field name? string
---@field current? string
---@field proposed? string

---@class postil.Error
---@field code string
---@field message string
---@field details? table<string, any>

---@alias postil.Line [string, string?][] Pieces of text, each with its highlight group.
