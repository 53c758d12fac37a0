package dev.carryover.text;

/// A range of the chars of a text.
///
/// @param start the offset of the first char
/// @param end the offset after the last char
public record TextRange(int start, int end) {}
