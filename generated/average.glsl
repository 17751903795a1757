// Generated from meta/average.meta. Do not edit.
