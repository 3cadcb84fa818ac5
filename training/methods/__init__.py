"""Five published ways to read isolated characters, and Akhbar's own.

Each is a scikit-learn estimator over grey images of any size: `fit(images, labels)`, then
`predict(images)`. docs/benchmarks/methods.md says where they depart from their papers.
"""
