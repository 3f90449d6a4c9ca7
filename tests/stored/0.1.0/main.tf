// cronvoy: ignore[wrapped-range]
resource "google_cloud_scheduler_job" "a" {
  name      = "a"
  schedule  = "0 22-2 * * *"
  time_zone = "UTC"
}

resource "google_cloud_scheduler_job" "b" {
  name      = "b"
  schedule  = "0 22-2 * * *" /* cronvoy: ignore[wrapped-range] */
  time_zone = "UTC"
}

resource "google_cloud_scheduler_job" "c" {
  name      = "c"
  schedule  = "0 22-2 * * *"
  time_zone = "UTC"
}
