"""What is owned, held out, ordered, delivered and adapted. Every command keeps the same books."""
