# cronvoy: ignore[every-minute, policy-interval] polls for an hour on purpose
gcloud scheduler jobs create pubsub above --topic=t --message-body=go --schedule='* 3 * * *' --time-zone=UTC
gcloud scheduler jobs create pubsub beside --topic=t --message-body=go --schedule='0 22-2 * * *' --time-zone=UTC # cronvoy: ignore[wrapped-range]
gcloud scheduler jobs create pubsub polls --topic=t --message-body=go --schedule='* 3 * * *' --time-zone=UTC
gcloud scheduler jobs create pubsub wraps --topic=t --message-body=go --schedule='0 22-2 * * *' --time-zone=UTC
gcloud scheduler jobs create pubsub uneven --topic=t --message-body=go --schedule='0 */7 * * *' --time-zone=UTC
gcloud scheduler jobs create pubsub zoneless --topic=t --message-body=go --schedule='0 9 * * *'
gcloud scheduler jobs create pubsub elsewhere --topic=t --message-body=go --schedule='0 9 * * *' --time-zone=Asia/Tokyo
bq query --display_name=q --schedule='every day 06:00' 'INSERT d.t VALUES (1)'
