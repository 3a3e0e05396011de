"""The parts of a fight that every game shares. Pure: no Django, clock, random source or I/O."""
