"""Kaggle's March Machine Learning Mania: the competition's folder, and submissions in and out."""
