/// Spring Boot auto-configuration of Carryover, from the properties `carryover.*`.
@NullMarked
package dev.carryover.springboot;

import org.jspecify.annotations.NullMarked;
